import * as z from "zod";
import { codeChangeSchema, objectId } from "../../../plan/commit-schema";
import { event, figure, flag, optionalText, target, text, texts } from "../event-fields";

export { TOOL_KINDS, type ToolKind } from "../../../plan/tool-kinds";

const grant = z.object({
  /** The absolute path of the repository's top folder. */
  repository: text,
  agents: texts,
  /** The exact text of each shell command. */
  commands: texts,
  /** The kinds of tool that agents may use without asking. */
  kinds: texts,
  /** The task file that the plan came from, as a path in the repository. It is ticked on the result's branch. */
  taskFile: optionalText,
});

/** What the user has seen and allowed to run, and where. It is outside the plan, so that no file or link carries one. */
export type CodingGrant = z.infer<typeof grant>;

const request = z.object({ id: text, kind: text, title: text, detail: optionalText });

/** Something that an agent asks leave to do. `detail` is the command, address or path, in full. */
export type PermissionRequest = z.infer<typeof request>;

const checkResult = z.object({ command: text, passed: z.boolean(), output: text });

/** `output` is the end of what the check printed. The transcript has all of it. */
export type CheckResult = z.infer<typeof checkResult>;

/** What happens to one execution that works in a repository. */
const WORK_EVENTS = [
  // Each field that is present replaces the earlier value. `folder` is null once the worktree is gone.
  event("work-located", {
    target,
    transcript: optionalText,
    folder: text.nullish(),
    session: optionalText,
    cost: figure.optional(),
  }),
  event("work-committed", { target, change: codeChangeSchema }),
  event("work-checked", { target, result: checkResult }),
  // Unlike a model's subtask, the agent keeps its slot while it waits, as its process is still there.
  event("permission-asked", { target, request }),
  // `withdrawn` means that the user did not answer: the turn ended, or the kind has since been allowed.
  event("permission-answered", { target, id: text, allowed: z.boolean(), note: optionalText, withdrawn: flag }),
  event("agent-told", { target, text }),
  // The agent has dealt with the first `count` messages.
  event("agent-heard", { target, count: z.int() }),
  // The draft is set aside, because a message came that the agent has not seen.
  event("work-resumed", { target }),
  event("change-accepted", { target, commit: objectId }),
] as const;

export type WorkEvent = z.infer<(typeof WORK_EVENTS)[number]>;

export const CODING_EVENTS = [
  // Replaces the earlier grant. Without `grant`, nothing is allowed any more.
  event("coding-allowed", { grant: grant.optional() }),
  event("base-chosen", { commit: objectId }),
  ...WORK_EVENTS,
] as const;
