import { Refusal } from "../../../base/refusal";
import { runHost } from "../../../browser/run-host";
import { isEngineTool } from "../../../engine/executors/model/tool-use/engine-tools";
import { isRunning, type PlanState } from "../../../engine/journal/state";
import { approve, redo, redoAll, reopen, startRun, widenRun } from "../../../engine/scheduler/actions";
import { closingJob } from "../../../engine/scheduler/decide";
import { drive } from "../../../engine/scheduler/drive";
import { keptOutcomesText, redoneInFreshRun } from "../../../engine/status/fresh-run";
import { checkItemSources } from "../../../engine/status/item-list";
import { maxSubtasksToRun, previewRun } from "../../../engine/status/run-preview";
import { inRunScope, neededFor, resumesUpTo, type UpTo } from "../../../engine/status/scope";
import { hasFailed, mayRun, needsModel } from "../../../engine/status/subtask-status";
import { isWatched, ONLY_WATCHED } from "../../../engine/status/watched";
import { isCodingPlan } from "../../../plan/coding";
import { graphOf } from "../../../plan/graph";
import type { Subtask } from "../../../plan/schema";
import { worksInRepository } from "../../../plan/subtask-kind";
import { variablesOf } from "../../../plan/template";
import { POLICIES } from "../../../planning/policies/policies";
import { makeRoomForRun } from "../../editor/composer";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";
import { shareMcpSettings } from "../../settings/mcp/hosted-runs";
import { subscribeToModels } from "../../settings/models/latest-models";
import { askForModel, currentModels } from "../../settings/models/model-settings";
import { hasWorkers } from "../../settings/models/use-workers";
import { toolRegistry, toolRegistryFor } from "../../settings/tools/tool-registry";
import { promptForGrant } from "./grant-request";
import { templateFormStoreOf } from "./template-form";

interface RunRequest {
  upTo?: UpTo;
  /** The id of a `forEach` subtask of which only the first items run. */
  trial?: string;
  /** The run will call a model, even if the plan has nothing left to do. */
  alwaysCallsModel?: boolean;
  /** An approval that is still being stored. The settings load meanwhile, and the run starts only once it is. */
  approving?: Promise<void>;
  /** Called only once the run is sure to start, so that cancelling the model setup changes no outcome. */
  prepare(): Promise<unknown>;
}

/** Opens the form for unfilled variables, if there are any. A model would read the placeholders literally. */
function promptForVariables(editor: Editor): boolean {
  const unfilled = variablesOf(editor.plan).length > 0;
  if (unfilled) templateFormStoreOf(editor).setState({ form: "fill" });
  return unfilled;
}

/** Asks for what must precede any approval to run. Returns whether the command has to wait for the user. */
export function promptBeforeRun(editor: Editor, command: (editor: Editor) => unknown): boolean {
  return promptForVariables(editor) || promptForGrant(editor, command);
}

/** An active run starts approved subtasks at once, so this is the last chance to ask for variable values. */
export async function approveHeld(editor: Editor, subtasks?: readonly Subtask[]): Promise<void> {
  const { live, plan } = editor;
  if (isRunning(live.state) && !isWatched(live.state) && promptForVariables(editor)) return;
  if (promptForGrant(editor, () => approveHeld(editor, subtasks && latestOf(editor, subtasks)), "approve")) return;
  await approve(live, plan, subtasks);
}

function latestOf({ plan }: Editor, subtasks: readonly Subtask[]): Subtask[] {
  return subtasks.flatMap(({ id }) => graphOf(plan).get(id) ?? []);
}

export async function approveAndRun(editor: Editor): Promise<void> {
  if (promptBeforeRun(editor, approveAndRun)) return;
  makeRoomForRun(editor);
  const approving = approve(editor.live, editor.plan);
  await Promise.all([approving, run(editor, { approving, prepare: () => reopen(editor.live) })]);
}

/** Runs whatever is approved, with the same `upTo` limit as the run that it resumes. */
export async function runApproved(editor: Editor, retries: (subtask: Subtask) => boolean = hasFailed): Promise<void> {
  const { live } = editor;
  if (isRunning(live.state) || promptBeforeRun(editor, () => runApproved(editor, retries))) return;
  const upTo = resumesUpTo(live.state);
  await run(editor, { upTo, prepare: () => reopenFailures(editor, upTo, retries) });
}

/** Runs one failed subtask again and then what is approved, and leaves other failures as they are. */
export async function retry(editor: Editor, id: string): Promise<void> {
  const { live, plan } = editor;
  const isTarget = (subtask: Subtask) => subtask.id === id;
  const { upTo } = live.state.run ?? {};
  if (promptBeforeRun(editor, () => retry(editor, id))) return;
  await Promise.all([approve(live, plan, plan.subtasks.filter(isTarget)), reopen(live, isTarget)]);
  await run(editor, { upTo: upTo && [...upTo, id], prepare: () => widenRun(live, [id]) });
}

/** Approves and runs the given subtasks and their dependencies, and nothing else. */
export async function runUpTo(editor: Editor, ids: readonly string[]): Promise<void> {
  const { live, plan } = editor;
  if (promptBeforeRun(editor, () => runUpTo(editor, ids))) return;
  await approve(live, plan, neededFor(plan, ids));
  await run(editor, { upTo: ids, prepare: () => reopenFailures(editor, ids) });
}

/** Reruns finished subtasks. Their dependents go stale, and wait for the next run. */
export async function runAgain(editor: Editor, ids: readonly string[]): Promise<void> {
  const { live, plan } = editor;
  if (promptBeforeRun(editor, () => runAgain(editor, ids))) return;
  await run(editor, {
    upTo: ids,
    alwaysCallsModel: plan.subtasks.some((subtask) => ids.includes(subtask.id) && !worksInRepository(subtask)),
    async prepare() {
      await redo(live, ids);
      await Promise.all([approve(live, plan, neededFor(editor.plan, ids)), reopenFailures(editor, ids)]);
    },
  });
}

/** Runs a finished plan from the start. Pinned and people's outcomes stay. */
export async function runFresh(editor: Editor): Promise<void> {
  const { live, plan } = editor;
  if (promptBeforeRun(editor, runFresh)) return;
  const redone = redoneInFreshRun(plan);
  await run(editor, {
    alwaysCallsModel: !redone.every(worksInRepository),
    async prepare() {
      const outside = toolRegistry.tools();
      // An imported plan has no approvals. Its cards with outside tools stay held, so that the user sees those tools first.
      const withoutOutsideTools = redone.filter(({ tools = [] }) => tools.every((name) => isEngineTool(name, outside)));
      await Promise.all([redoAll(live), approve(live, plan, withoutOutsideTools)]);
      const kept = keptOutcomesText(plan);
      if (kept) showToast({ text: kept });
    },
  });
}

export function reopenFailures({ live, plan }: Editor, upTo: UpTo, retries = hasFailed): Promise<void> {
  const isInScope = inRunScope(plan, upTo);
  return reopen(live, (subtask) => retries(subtask) && isInScope(subtask));
}

/**
 * Starts a run and resolves when it ends, or once the command has it, as for a coding plan or workers. If a run is
 * already active, it is extended to cover the request instead.
 */
export async function run(editor: Editor, request: RunRequest): Promise<void> {
  const { key, live, streams } = editor;
  const { upTo, trial, prepare } = request;
  if (isWatched(live.state)) throw new Refusal(ONLY_WATCHED);
  if (promptBeforeRun(editor, () => run(editor, request))) return;
  if (isRunning(live.state)) return void (await Promise.all([upTo && widenRun(live, upTo), prepare()]));
  if (editor.runsInThisTab) return;
  checkItemSources(editor.plan, upTo && neededFor(editor.plan, upTo));
  editor.runsInThisTab = true;
  try {
    const [models, registry] = await Promise.all([currentModels(), toolRegistryFor(editor.plan), request.approving]);
    // Only the command can reach the workers. A card says so if none of them has a model.
    const onWorkers = hasWorkers();
    if (!models && !onWorkers && callsModel(editor, request)) {
      return askForModel({ verb: "run", resume: () => editor.perform(() => run(editor, request)) });
    }
    await runHost.host(key, live, async () => {
      // What was said before the run would lie over its cards.
      showToast(undefined);
      await prepare();
      shareMcpSettings();
      if (onWorkers || isCodingPlan(editor.plan)) return startRun(live, upTo, trial, undefined, true);
      await startRun(live, upTo, trial);
      await drive(live, {
        models,
        subscribeToModels,
        registry,
        policies: POLICIES,
        attended: true,
        onText: streams.stream,
        onStatus: streams.setStatus,
      });
      if (leftCodingWork(live.state)) await startRun(live, live.state.run?.upTo, undefined, undefined, true);
    });
  } finally {
    editor.runsInThisTab = false;
  }
}

/** Whether a run in the page has ended only because it cannot start a subtask that the user approved meanwhile. */
function leftCodingWork(state: PlanState): boolean {
  const { plan, run } = state;
  if (run?.phase !== "ended" || run.ending.why !== "unfinished" || run.trial) return false;
  return plan.subtasks.filter(inRunScope(plan, run.upTo)).some((one) => worksInRepository(one) && mayRun(state, one));
}

function callsModel({ plan, live: { state } }: Editor, { upTo, alwaysCallsModel }: RunRequest): boolean {
  if (alwaysCallsModel || (!upTo && closingJob(state, { policies: POLICIES }))) return true;
  if (isCodingPlan(plan)) return needsModel(plan, upTo && neededFor(plan, upTo));
  return needsModel(plan) && maxSubtasksToRun(previewRun(state, upTo)) > 0;
}
