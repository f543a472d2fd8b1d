// The three APIs that real agents call, as far as a scripted model needs them.

export type Reply = { text: string } | { id: string; tool: string; input: object };

/** A conversation, as the user's texts and the tools' results. */
export type Heard = { prompt: string } | { result: string };

interface Part {
  type?: string;
  role?: string;
  text?: string;
  content?: string | Part[];
  output?: unknown;
}

export interface ModelRequest {
  messages?: Part[];
  input?: Part[];
  tools?: unknown[];
}

interface Dialect {
  /** The names and arguments of the tools, by action. */
  write(path: string, text: string): [string, object];
  read(path: string): [string, object];
  run(command: string): [string, object];
  mcp(tool: string): string;
  events(reply: Reply): object[];
}

export function heardIn({ messages, input }: ModelRequest): Heard[] {
  const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const read = (part: Part): Heard[] => {
    if (part.role === "tool" || part.type === "tool_result") return [{ result: textOf(part.content) }];
    if (part.type === "function_call_output") return [{ result: textOf(part.output) }];
    if (part.role && part.role !== "user") return [];
    if (Array.isArray(part.content)) return part.content.flatMap(read);
    const prompt = part.text ?? part.content ?? "";
    // Agents add reminders and notices of their own, in tags or brackets.
    return /^\s*[^<[\s]/.test(prompt) ? [{ prompt }] : [];
  };
  return (messages ?? input ?? []).flatMap(read);
}

function anthropicEvents(reply: Reply): object[] {
  const usage = { input_tokens: 1000, output_tokens: 100 };
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", content: [], usage };
  const [block, delta, stop] =
    "text" in reply
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply.text }, "end_turn"]
      : [
          { type: "tool_use", id: reply.id, name: reply.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
          "tool_use",
        ];
  return [
    { type: "message_start", message: { ...message, model: "claude-sonnet-4-5" } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage },
    { type: "message_stop" },
  ];
}

function chatEvents(reply: Reply): object[] {
  const chunk = { id: crypto.randomUUID(), object: "chat.completion.chunk", model: "m" };
  const call = "tool" in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) };
  const delta =
    "text" in reply
      ? { content: reply.text }
      : { tool_calls: [{ index: 0, id: reply.id, type: "function", function: call }] };
  const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
  return [
    { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage },
  ];
}

function responseEvents(reply: Reply): object[] {
  const id = crypto.randomUUID();
  const message = { type: "message", role: "assistant", id: `msg_${id}`, content: [] };
  const output =
    "text" in reply
      ? [
          { type: "response.output_item.added", item: message },
          { type: "response.output_text.delta", delta: reply.text },
          { type: "response.output_item.done", item: { ...message, content: [{ type: "output_text", ...reply }] } },
        ]
      : [
          {
            type: "response.output_item.done",
            item: {
              type: "function_call",
              call_id: reply.id,
              name: reply.tool,
              arguments: JSON.stringify(reply.input),
            },
          },
        ];
  const usage = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
  return [
    { type: "response.created", response: { id } },
    ...output,
    { type: "response.completed", response: { id, usage } },
  ];
}

const codexRuns = (cmd: string): [string, object] => ["exec_command", { cmd, yield_time_ms: 30_000 }];

export const DIALECTS = {
  claude: {
    write: (file_path, content) => ["Write", { file_path, content }],
    read: (file_path) => ["Read", { file_path }],
    run: (command) => ["Bash", { command, description: "Run a command" }],
    mcp: (tool) => `mcp__planvas__${tool}`,
    events: anthropicEvents,
  },
  opencode: {
    write: (filePath, content) => ["write", { filePath, content }],
    read: (filePath) => ["read", { filePath }],
    run: (command) => ["bash", { command, description: "Run a command" }],
    mcp: (tool) => `planvas_${tool}`,
    events: chatEvents,
  },
  qwen: {
    write: (file_path, content) => ["write_file", { file_path, content }],
    read: (file_path) => ["read_file", { file_path }],
    run: (command) => ["run_shell_command", { command, is_background: false }],
    mcp: (tool) => `mcp__planvas__${tool}`,
    events: chatEvents,
  },
  codex: {
    write: (path, text) =>
      codexRuns(
        `apply_patch <<'E'\n*** Begin Patch\n*** Add File: ${path}\n${text.trimEnd().replace(/^/gm, "+")}\n*** End Patch\nE`,
      ),
    read: (path) => codexRuns(`cat ${path}`),
    run: codexRuns,
    mcp: (tool) => `mcp__planvas__${tool}`,
    events: responseEvents,
  },
} satisfies Record<string, Dialect>;

export type RealAgent = keyof typeof DIALECTS;
