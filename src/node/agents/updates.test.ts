import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { expect, test } from "vitest";
import { TurnUpdates } from "./updates";

const say = (text: string, messageId?: string): SessionUpdate => ({
  sessionUpdate: "agent_message_chunk",
  content: { type: "text", text },
  messageId,
});
const CALL: SessionUpdate = { sessionUpdate: "tool_call", toolCallId: "t", title: "Terminal", kind: "execute" };
const change = (fields: object): SessionUpdate => ({ sessionUpdate: "tool_call_update", toolCallId: "t", ...fields });

function follow(...updates: SessionUpdate[]) {
  const turn = new TurnUpdates();
  return { lines: updates.flatMap((update) => turn.take(update) ?? []), last: turn.lastMessage };
}

test.each<[string, SessionUpdate[], string]>([
  ["joins its pieces", [say("One", "a"), say("Two ", "b"), say(""), say("parts", "b")], "Two parts"],
  ["follows the last tool call, where there are no ids", [say("Look"), CALL, say("Done "), say("now")], "Done now"],
  ["is empty if the turn ends in a tool call", [say("I will run it", "a"), CALL], ""],
  ["outlasts a call's late result", [CALL, say("Done "), change({ status: "completed" }), say("now")], "Done now"],
  ["is not a notice that follows it", [say("Done", "a"), say("Context compacted")], "Done"],
  ["is not a warning", [say("Warning: Model metadata not found.\n\n")], ""],
])("the last message %s", (_, updates, last) => expect(follow(...updates).last).toBe(last));

test("two messages are two paragraphs", () => {
  expect(follow(say("One", "a"), say("Two", "b")).lines).toMatchObject([{ text: "One" }, { text: "\n\nTwo" }]);
});

test("a command's output and exit code are found wherever an agent puts them", () => {
  const piece = (data: string) => change({ _meta: { terminal_output_delta: { data } } });
  const end = change({ status: "completed", rawOutput: { metadata: { exit: 3 } } });
  expect(
    follow(CALL, change({ rawInput: { command: "make" } }), piece("\x1b[31mno "), piece("rule"), end).lines,
  ).toEqual([
    { type: "tool", id: "t", title: "Terminal", kind: "execute" },
    { type: "tool", id: "t", input: "make" },
    { type: "tool", id: "t", status: "failed", output: "no rule" },
  ]);
});

test("no update is large", () => {
  const huge = `start${"x".repeat(500_000)}end`;
  const content = [{ type: "content", content: { type: "text", text: huge } }];
  const entries = Array(500).fill({ content: huge.slice(0, 1000), priority: "low", status: "pending" });
  const { lines } = follow(
    change({ title: huge, rawInput: { huge }, content }),
    { sessionUpdate: "plan", entries },
    say(huge),
  );
  expect(lines.map((line) => JSON.stringify(line).length < 51_000)).toEqual([true, true, true]);
  expect(lines[0]).toMatchObject({
    output: expect.stringMatching(/^startx+\n… 492,008 characters left out …\nx+end$/),
  });
});
