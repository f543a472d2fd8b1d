import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { afterAll, expect, test } from "vitest";
import { questionAbout } from "./permissions";

const top = realpathSync(mkdtempSync(join(tmpdir(), "planvas-")));
const [folder, outside] = [join(top, "work"), join(top, "work-other")];
for (const path of [join(folder, "src"), join(folder, ".claude"), outside]) mkdirSync(path, { recursive: true });
writeFileSync(join(folder, ".git"), "gitdir: elsewhere");
symlinkSync(outside, join(folder, "out"));
symlinkSync(join(outside, "new.txt"), join(folder, "dangling"));
symlinkSync(".git", join(folder, "notes"));
symlinkSync(".claude", join(folder, "config"));
symlinkSync("src", join(folder, "lib"));
symlinkSync("src", join(folder, ".qwen"));
symlinkSync(folder, join(top, "alias"));
afterAll(() => rmSync(top, { recursive: true }));

type Call = Partial<ToolCallUpdate>;
const about = (call: Call, readOnly = false) => questionAbout({ toolCallId: "1", ...call }, folder, readOnly);
const edit = (path: string): Call => ({ kind: "edit", locations: [{ path }] });

test.each<[string, Call]>([
  ["a new file in a new folder", edit(join(folder, "a/b/c.ts"))],
  ["a relative path", { kind: "edit", rawInput: { filePath: "src/a.ts", content: "../../x" } }],
  ["a diff", { kind: "edit", content: [{ type: "diff", path: join(folder, "a"), newText: "" }] }],
  ["a link that stays inside", edit("lib/a.ts")],
  ["a path through a link to the worktree", edit(join(top, "alias/a.ts"))],
  ["a name that only starts like git's", edit(".github/workflows/ci.yml")],
  ["a name that starts with dots", edit("..a/[...slug].ts")],
  ["reading the agent's settings", { kind: "read", rawInput: { file_path: ".claude/settings.json" } }],
  ["a search", { kind: "search", rawInput: { path: folder, pattern: "**/*.ts" } }],
])("allows %s", (_, call) => expect(about(call)).toBeUndefined());

test.each<[string, Call]>([
  ["a folder whose name starts with the worktree's", edit(join(outside, "a"))],
  ["..", edit("src/../../a")],
  [".. after a link", edit("out/../a")],
  ["a link that leads out", edit("out/new/a")],
  ["a link to nothing", edit("dangling")],
  ["the home folder", edit("~/.bashrc")],
  ["the .git file", edit(".git")],
  ["the .git file in capitals", edit(".GIT")],
  ["a link to the .git file", edit("notes")],
  ["a nested repository's hooks", edit("vendor/.git/hooks/pre-commit")],
  ["the agent's settings", edit(".claude/settings.local.json")],
  ["a link to them", edit("config/settings.json")],
  ["settings that are a link", edit(".qwen/settings.json")],
  ["OpenCode's settings", edit("opencode.jsonc")],
  ["the list of MCP servers", edit(".mcp.json")],
  ["no path", { kind: "edit", title: "Edit src/a.ts" }],
  ["no kind", { locations: [{ path: "src/a.ts" }] }],
  ["a path with a null character", edit("a\0b")],
  ["input that disagrees with the location", { ...edit("a"), rawInput: { file_path: "/etc/hosts" } }],
  ["a patch that moves a file out", { ...edit("a"), rawInput: { files: [{ filePath: "a", movePath: "../b" }] } }],
  ["a diff outside", { ...edit("a"), content: [{ type: "diff", path: "/etc/hosts", newText: "" }] }],
  ["a glob that leads out", { kind: "search", rawInput: { path: folder, pattern: "{src,../..}/*" } }],
  ["deleting", { ...edit("a"), kind: "delete" }],
])("asks about %s", (_, call) => expect(about(call)).toBeDefined());

test("asks about any edit while planning", () => {
  expect(about(edit("a"), true)).toBeDefined();
  expect(about({ ...edit("a"), kind: "read" }, true)).toBeUndefined();
});

const LONG = `echo ${"a".repeat(20_000)}\nrm -r src`;

test.each<[Call, string, string]>([
  [{ kind: "execute", title: "echo", rawInput: { command: LONG } }, "execute", LONG],
  [{ kind: "execute", rawInput: { command: ["sh", "-c", "rm a"] } }, "execute", 'sh -c "rm a"'],
  [{ kind: "execute", rawInput: { args: ["-r", "src"], command: "rm" } }, "execute", "rm -r src"],
  [
    { kind: "execute", rawInput: { command: "rm *", cwd: outside } },
    "execute",
    `rm *\n# Outside the worktree: ${outside}`,
  ],
  [{ kind: "execute", title: "make all" }, "execute", "make all"],
  [{ kind: "read", locations: [{ path: "a" }], rawInput: { command: "cat a; rm a" } }, "execute", "cat a; rm a"],
  [
    { kind: "fetch", rawInput: { url: "https://example.com/?q=1", prompt: "Read" } },
    "fetch",
    "https://example.com/?q=1",
  ],
  [edit("out/a"), "edit", `out/a → ${outside}/a`],
  [{ title: "send", rawInput: { to: "ada" } }, "other", '{\n  "to": "ada"\n}'],
])("shows all that would be done: %#", (call, kind, detail) => expect(about(call)).toMatchObject({ kind, detail }));
