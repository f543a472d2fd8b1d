import { english } from "../../../base/format-message";
import { atMost, msg } from "../../../base/messages";
import { quote } from "../../../base/text";
import { digest } from "../../journal/fingerprint";
import { conflictPrompt, markersRemainPrompt } from "./agent-prompts";
import { Conversation } from "./conversation";
import type { Source } from "./job";
import { JobFailed, JobRun } from "./job-run";
import type { Commit, Merge, Repository } from "./workspace";

export interface Merged {
  commit: string;
  caveats: string[];
}

interface Conflict extends Sides {
  /** The same wherever these two commits are merged. */
  key: string;
  merge: Merge;
}

export type ResolveConflict = (run: JobRun, conflict: Conflict) => Promise<Commit & { caveats?: string[] }>;

const resolveHere: ResolveConflict = async ({ job, hooks, workspace }, { key, merge, ...sides }) => {
  const step = new JobRun(job, withoutSession(hooks), workspace, key);
  return { ...(await resolve(step, merge, sides)), caveats: step.progress.caveats };
};

/** The merge of the commits that a job builds on. Each conflict goes to an agent, as a step of its own. */
export async function mergeSources(run: JobRun, resolveConflict = resolveHere): Promise<Merged> {
  const { sources, base } = run.job;
  const caveats: string[] = [];
  let commit = sources[0]?.commit ?? base;
  for (const [index, source] of sources.entries()) {
    if (source.commit === commit) continue;
    run.hooks.signal.throwIfAborted();
    const ours = commit;
    const key = digest(["merge", ours, source.commit]);
    const merged = await oneAtATime(run.repository, key, async () => {
      const merge = await run.repository.merge(ours, source.commit, mergeSubject(source));
      if (!merge.conflict) return merge;
      const resolved = await resolveConflict(run, { key, merge, ours, before: sources.slice(0, index), source });
      await run.repository.saveMerge(ours, source.commit, resolved.commit);
      // Its caveats stay, for this job if it is resumed, and for every other that builds on the merge.
      const { caveats } = resolved;
      await run.repository.writeProgress(key, caveats?.length ? { caveats } : undefined);
      return resolved;
    });
    caveats.push(...((await run.repository.readProgress(key))?.caveats ?? []));
    commit = merged.commit;
  }
  return { commit, caveats };
}

const mergeSubject = ({ name }: Source) => `Merge ${quote(name)}`;

/** The session that resolves a conflict is not the subtask's own, so it must not be resumed in its place. */
function withoutSession(hooks: JobRun["hooks"]): JobRun["hooks"] {
  return { ...hooks, onLocated: ({ folder }) => folder !== undefined && hooks.onLocated({ folder }) };
}

const merging = new WeakMap<Repository, Map<string, Promise<unknown>>>();

/** Two subtasks may need the same merge at once. Were it resolved twice, their own commits would conflict. */
async function oneAtATime(repository: Repository, key: string, merge: () => Promise<Commit>): Promise<Commit> {
  const queues = merging.get(repository) ?? new Map<string, Promise<unknown>>();
  merging.set(repository, queues);
  const result = (queues.get(key) ?? Promise.resolve()).then(merge, merge);
  queues.set(key, result);
  return result.finally(() => queues.get(key) === result && queues.delete(key));
}

interface Sides {
  ours: string;
  before: Source[];
  source: Source;
}

async function resolve(run: JobRun, merge: Merge, { ours, before, source }: Sides): Promise<Commit> {
  const { conflict = { files: [], messages: "" } } = merge;
  const { agent } = run.job;
  const listed = (files: string[]) => ({ count: files.length, files: atMost(files, 10) });
  const sides = { name: quote(source.name), others: atMost(before.map(({ name }) => quote(name))) };
  const conflictIn = (files: string[]) =>
    msg("The work of {name} conflicts with that of {others}{count, plural, =0 {} other { in {files}}}.", {
      ...sides,
      ...listed(files),
    });
  if (!agent)
    throw new JobFailed(
      msg("{conflict} Make one of those subtasks depend on the other, or choose an agent to resolve it.", {
        conflict: conflictIn(conflict.files),
      }),
    );

  run.step(msg("Resolving a conflict{count, plural, =0 {} other { in {files}}}", listed(conflict.files)));
  await run.load();
  return run.inWorktree(merge.commit, run.isResumed, async (worktree) => {
    const brief = async () => conflictPrompt(run.job, conflict, before, source);
    const conversation = new Conversation(run, { agent, worktree, brief, hasEarlierWork: !worktree.isNew });
    let how: string;
    try {
      how = await conversation.ask("");
      const left = await worktree.withMarkers(conflict.files);
      if (left.length > 0) how = await conversation.ask(markersRemainPrompt(left));
    } finally {
      await conversation.close();
    }
    const left = await worktree.withMarkers(conflict.files);
    if (left.length > 0) {
      throw new JobFailed(
        msg(
          "The work of {name} conflicts with that of {others}, and the agent left conflict markers in {files}. Make one of those subtasks depend on the other, or resolve them in {folder} and retry.",
          { ...sides, files: atMost(left, 10), folder: worktree.folder },
        ),
      );
    }
    const where = english("{count, plural, =0 {} other { in {files}}}", listed(conflict.files));
    const message = `${mergeSubject(source)}\n\nThe agent ${agent} resolved a conflict${where}.\n\n${how}`;
    const resolved = await worktree.commit(message.trim(), [ours, source.commit]);
    // A deleted or binary file has no markers, so nothing shows that the agent has dealt with it.
    const untouched: string[] = [];
    for (const file of conflict.files) {
      const [before, after] = await Promise.all(
        [merge, resolved].map(({ commit }) => run.repository.readFile(commit, file)),
      );
      if (before === after) untouched.push(file);
    }
    if (untouched.length > 0 || resolved.tree === merge.tree) {
      const caveat = msg("{conflict} The agent kept git's own choice, so one side's change may be missing.", {
        conflict: conflictIn(untouched),
      });
      await run.save({ caveats: [...(run.progress.caveats ?? []), caveat] });
    }
    return resolved;
  });
}
