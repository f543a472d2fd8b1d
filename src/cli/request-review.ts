import { createHash } from "node:crypto";
import { realpath } from "node:fs/promises";
import { sep } from "node:path";
import { messageOf } from "../base/text";
import type { ReviewAnswer, ReviewRequester } from "../external/review/review";
import type { Submission } from "../external/review/versions";
import type { Imported } from "../formats/import-report";
import { Home } from "../node/home";
import { LeaderClient } from "../node/leader/leader-client";
import { Reviews } from "../node/notebooks/reviews";
import { Sessions } from "../node/notebooks/sessions";
import { type EditorFlags, type EditorHost, hostEditor } from "./host-editor";
import { Interrupted, interruptSignal, printStatus, writeStdout } from "./terminal";

/** How long to wait for the browser to open the page, when nobody will see the link on standard error. */
const BROWSER_TIMEOUT_MS = 45_000;

interface ReviewRequest extends ReviewRequester {
  submission: Submission;
  /** The journal key to use if the plan is new. */
  key: string;
  /** The working directory, which names the notebook. */
  project: string;
  /** Identifies the agent session or the file that the plan comes from. */
  source: string;
  /** Time out if the browser that was launched does not show the plan. */
  needsBrowser?: boolean;
  /** Sends the answer, and returns whether the agent may proceed. If it throws, the answer stays stored. */
  deliver(answer: ReviewAnswer): Promise<boolean>;
}

/** `content` is the text that was read. Markdown is also shown beside the graph. */
export function submissionOf({ plan, lines }: Imported, content: string, isMarkdown: boolean): Submission {
  return {
    plan,
    text: isMarkdown ? content : undefined,
    digest: createHash("sha256").update(content).digest("hex"),
    lines: isMarkdown ? [...lines].map(([id, [first, last]]) => [id, first, last]) : [],
  };
}

/** Waits for the user's review, unless an undelivered answer is stored. Returns whether the agent may proceed. */
export async function requestReview(request: ReviewRequest, flags: EditorFlags): Promise<boolean> {
  const { submission } = request;
  const interrupt = interruptSignal();
  const home = new Home();
  const project = await notebookFolder(request.project);
  const reviews = new Reviews(home, project, request.source, printStatus);
  const { key, review, answer: undelivered } = await reviews.ask(submission, request, request.key);
  let host: EditorHost | undefined;
  try {
    let answer = undelivered;
    if (!answer) {
      host = await hostEditor(flags, key);
      const timeout = request.needsBrowser && flags.open ? [abortIfNeverOpened(host)] : [];
      void host.show(key);
      answer = await review.answer(submission, AbortSignal.any([interrupt, ...timeout]));
    }
    if (!answer) {
      const savedNote = "The plan and your review so far are kept for when it is submitted again.";
      throw interrupt.aborted
        ? new Interrupted(`Interrupted. ${savedNote}`)
        : new Error(`No browser opened the plan. To open the link yourself, add --no-open. ${savedNote}`);
    }
    // Do this before delivering the answer, since the agent's very next call may be to the notebook.
    if (answer.verdict === "approved") {
      await new Sessions(home, project)
        .makeCurrent(key)
        .catch((error: unknown) => printStatus(`The plan is approved, but not in the notebook. ${messageOf(error)}`));
    }
    const passed = await request.deliver(answer);
    // The agent already has its answer, so only log a failure here. At worst the answer is delivered again.
    await Promise.all([review.markDelivered(answer), reviews.answered(key, passed)]).catch((error) =>
      printStatus(messageOf(error)),
    );
    return passed;
  } finally {
    review.live.close();
    await host?.close();
  }
}

/** Closes an agent's open reviews, which ends their commands, after the user answered in the agent's window. */
export async function closeReviews({ project, source }: Pick<ReviewRequest, "project" | "source">): Promise<void> {
  await new Reviews(new Home(), await notebookFolder(project), source, printStatus).answeredElsewhere();
}

/** The working directory follows Claude Code's `cd`, but the notebook belongs to the session's first directory. */
async function notebookFolder(directory: string): Promise<string> {
  const real = (path: string) => realpath(path).catch(() => path);
  const { CLAUDE_PROJECT_DIR: session } = process.env;
  const [folder, root] = await Promise.all([real(directory), session && real(session)]);
  return root && folder.startsWith(root + sep) ? root : folder;
}

/** Throws if standard output is closed, so that an unread answer is not marked as delivered. */
export async function printAnswer(text: string): Promise<void> {
  if (!(await writeStdout(text))) throw new Error("The agent has gone. Its answer is kept for when it asks again.");
}

function abortIfNeverOpened(host: EditorHost): AbortSignal {
  const timeout = new AbortController();
  const since = Date.now();
  const check = async () => {
    const { port } = new URL(host.url());
    if (!(await new LeaderClient(Number(port), await host.home.token()).wasWatchedSince(since))) timeout.abort();
  };
  setTimeout(() => check().catch(() => timeout.abort()), BROWSER_TIMEOUT_MS).unref();
  return timeout.signal;
}
