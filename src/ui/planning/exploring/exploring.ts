import { createStore, type StoreApi, useStore } from "zustand";
import { t, translate } from "../../../base/i18n";
import { describeError, quote } from "../../../base/text";
import { fingerprintOf } from "../../../engine/journal/fingerprint";
import type { PlanState, ProposalRecord } from "../../../engine/journal/state";
import { rejectProposal } from "../../../engine/scheduler/proposal-actions";
import { openProposals } from "../../../engine/status/open-proposals";
import { graphOf } from "../../../plan/graph";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { closingId, type ThoughtPath } from "../../../plan/thought-paths";
import { type Exploration, explorationFrom, type ThoughtTree } from "../../../plan/thoughts";
import { exploreSubtask } from "../../../planning/exploring/explore";
import { takePath } from "../../../planning/exploring/take-path";
import { type Editor, useEditor } from "../../editor/editor";
import { showError, showToast } from "../../kit/toast";
import { chosenApproach } from "../../running/strategy/mode";
import { withLatestModels } from "../../settings/models/latest-models";
import { askForModel, currentModels } from "../../settings/models/model-settings";
import { loadPlanningTools } from "../../settings/tools/tool-registry";
import { followedText } from "./path-text";
import { savedSearchOf, saveSearch } from "./saved-searches";

/** The state of one subtask's exploration, from the cost prompt to the end. */
export interface Search {
  subtask: Subtask;
  exploration: Exploration;
  /** Present while the search is running. */
  cancel?(): void;
  tree?: ThoughtTree;
  retryReason?: string;
  error?: string;
}

interface ExplorationState {
  /** The open dialog: a finished tree or a subtask's search, by id. */
  open?: { tree: string } | { subtask: string };
  searches: ReadonlyMap<string, Search>;
}

// Keyed by plan and not by editor, so that a search can still be cancelled after a visit to another plan.
const stores = new Map<string, StoreApi<ExplorationState>>();

function explorationStoreOf({ key }: Editor): StoreApi<ExplorationState> {
  const store = stores.get(key) ?? createStore<ExplorationState>(() => ({ searches: new Map() }));
  stores.set(key, store);
  return store;
}

export function useExploring<Slice>(select: (exploring: ExplorationState) => Slice): Slice {
  return useStore(explorationStoreOf(useEditor()), select);
}

export function openTree(editor: Editor, tree: string): void {
  explorationStoreOf(editor).setState({ open: { tree } });
}

export function closeThoughts(editor: Editor): void {
  explorationStoreOf(editor).setState({ open: undefined });
}

function setSearch(editor: Editor, search: Search): void {
  explorationStoreOf(editor).setState(({ searches }) => ({
    searches: new Map(searches).set(search.subtask.id, search),
  }));
}

/** Opens the dialog with the cost of exploring a subtask, or with the search's progress. */
export function openSearch(editor: Editor, id: string): void {
  const store = explorationStoreOf(editor);
  const subtask = graphOf(editor.plan).get(id);
  if (!subtask) return;
  const exploration = savedSearchOf(editor, id)?.exploration ?? chosenApproach().exploration ?? explorationFrom();
  if (!store.getState().searches.get(id)?.cancel) setSearch(editor, { subtask, exploration });
  store.setState({ open: { subtask: id } });
}

export async function startSearch(editor: Editor, { subtask, exploration }: Search): Promise<void> {
  const store = explorationStoreOf(editor);
  const controller = new AbortController();
  const { signal } = controller;
  const idle = { subtask, exploration };
  let search: Search = idle;
  const show = (update: Partial<Search>) => {
    search = { ...search, ...update };
    if (!signal.aborted) setSearch(editor, search);
  };
  const end = (error?: string) => {
    controller.abort();
    setSearch(editor, { ...idle, error });
  };
  const isDialogOpen = () => {
    const { open } = store.getState();
    return open !== undefined && "subtask" in open && open.subtask === subtask.id;
  };

  const forget = () => saveSearch(editor, subtask.id, undefined);

  show({
    cancel() {
      end();
      forget();
    },
  });
  try {
    const models = await currentModels();
    if (!models) {
      end();
      return askForModel({ verb: "plan", resume: () => void startSearch(editor, idle) });
    }
    const tools = await loadPlanningTools(models);
    const fingerprint = fingerprintOf(editor.plan, subtask, false);
    const tree = await withLatestModels(models, (latest) =>
      exploreSubtask(editor.live, subtask, {
        ...{ models: latest, exploration, signal, tools },
        progress: savedSearchOf(editor, subtask.id)?.progress,
        onProgress: (progress) =>
          signal.aborted || saveSearch(editor, subtask.id, { fingerprint, exploration, progress }),
        onGrowth: (tree) => show({ tree }),
        onSetback: (retryReason) => show({ retryReason: translate(retryReason) }),
      }),
    );
    forget();
    if (isDialogOpen()) openTree(editor, tree);
    end();
  } catch (error) {
    if (signal.aborted) return;
    end(describeError(error));
    if (!isDialogOpen())
      showError(
        t("{name} could not be explored. {cause}", { name: quote(shownTitleOf(subtask)), cause: describeError(error) }),
      );
  }
}

/** The open proposals that would replace this tree's subtask with one of its paths. */
export function proposalsFrom(state: PlanState, { subtask }: ThoughtTree): ProposalRecord[] {
  return openProposals(state).filter(({ cause, about }) => cause === "explore" && about === subtask?.id);
}

export async function applyPath(editor: Editor, tree: ThoughtTree, path: ThoughtPath): Promise<void> {
  const { live, history } = editor;
  const taken = await editor.edit(takePath(tree, path));
  closeThoughts(editor);
  if (!taken) return;
  for (const { id } of proposalsFrom(live.state, tree)) await rejectProposal(live, id);
  editor.camera?.reveal(closingId(tree));
  showToast({
    text: followedText(tree, path),
    actions: [{ label: t("Restore"), run: () => editor.perform(() => history.undo()) }],
  });
}
