import { createContext, useContext } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import { runHost } from "../../browser/run-host";
import { stashUnsavedChanges } from "../../browser/unsaved-changes";
import type { Entry } from "../../engine/journal/events";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import { answerOf } from "../../engine/status/answer";
import { openProposals } from "../../engine/status/open-proposals";
import { isWatched } from "../../engine/status/watched";
import type { Edit } from "../../plan/edits";
import { type Dependency, graphOf } from "../../plan/graph";
import type { Plan, Subtask } from "../../plan/schema";
import { isTextField } from "../kit/keys";
import { showError, showToast } from "../kit/toast";
import type { Camera } from "./camera";
import { History } from "./history";
import { RenderThrottle } from "./render-throttle";
import { StreamStore } from "./stream-store";

export interface Selection {
  ids: readonly string[];
  dependencies: readonly Dependency[];
}

export const EMPTY_SELECTION: Selection = { ids: [], dependencies: [] };

export interface View {
  state: PlanState;
  selection: Selection;
  /** What the side panel shows. On a narrow screen it is closed unless something was asked for. */
  panel: "default" | "inspector" | "answer" | "earlier-answer" | "versions";
  /** The subtask whose name should take the focus. */
  renamingId?: string;
  /** The open proposal that the user chose to look at. */
  shownProposalId?: string;
  /** An earlier state that the canvas shows instead, and that cannot be edited. */
  past?: PlanState;
}

/** These entries follow a user's action, so they render immediately. A run's other entries render in batches. */
const RENDERED_IMMEDIATELY: readonly Entry["type"][] = [
  "changed",
  "part-chosen",
  "run-ended",
  "message-sent",
  "message-answered",
];

/** One open plan in this tab: its live state, the selection, and the undo history that edits go through. */
export class Editor {
  readonly view: StoreApi<View>;
  readonly history: History;
  readonly streams: StreamStore;
  /** Set by the canvas or the outline while it is on screen. */
  camera?: Camera;
  /** Whether this tab is the one that runs the plan. */
  runsInThisTab = false;
  /** One callback for each mounted text field, which commits the field's draft immediately. */
  readonly draftCommitters = new Set<() => void>();
  readonly close: () => void;
  private readonly throttle: RenderThrottle;

  constructor(
    readonly key: string,
    readonly live: LivePlan,
  ) {
    const { state } = live;
    const panel = answerOf(state.plan) && openProposals(state).length === 0 ? "answer" : "default";
    this.view = createStore<View>(() => ({ state, selection: EMPTY_SELECTION, panel }));
    // A toast about the last edit, such as an offer to restore, no longer applies after the next edit.
    this.history = new History(live, () => showToast(undefined));
    this.streams = new StreamStore(key, live);
    this.throttle = new RenderThrottle(live, () => this.render());
    const cleanups = [
      live.subscribe((_, entries) => this.onEntries(entries)),
      runHost.watch(key, live, showError),
      this.history.close,
      this.streams.close,
      live.close,
    ];
    this.close = () => cleanups.forEach((cleanup) => void cleanup());
  }

  get plan(): Plan {
    return this.live.state.plan;
  }

  get selected(): Subtask[] {
    return this.view.getState().selection.ids.flatMap((id) => graphOf(this.plan).get(id) ?? []);
  }

  select(selection: Partial<Selection>): void {
    const next = { ...EMPTY_SELECTION, ...selection };
    const any = next.ids.length + next.dependencies.length > 0;
    this.view.setState(({ panel }) => ({
      selection: next,
      panel: any ? "inspector" : panel === "inspector" ? "default" : panel,
    }));
  }

  /** Selects one subtask and brings its card into view. */
  show(id: string): void {
    this.select({ ids: [id] });
    this.camera?.reveal(id);
  }

  /** Shows a subtask with the focus in its name. */
  startNaming(id: string): void {
    this.show(id);
    this.view.setState({ renamingId: id });
  }

  showPanel(panel: View["panel"]): void {
    this.view.setState({ panel, selection: EMPTY_SELECTION });
  }

  /** Applies an edit as one undo step. If the edit fails, shows the error and resolves to false. */
  edit(edit: Edit, gesture?: object): Promise<boolean> {
    return this.history.apply(edit, gesture).then(
      () => true,
      (error: unknown) => {
        showError(error);
        return false;
      },
    );
  }

  commitTyping(): Promise<unknown> {
    for (const commit of this.draftCommitters) commit();
    return this.history.settled();
  }

  /** Saves pending edits synchronously when the page unloads, since there is no time for a journal write. */
  saveOnUnload(): void {
    void this.commitTyping();
    stashUnsavedChanges(
      this.key,
      this.live,
      Array.from(this.history.pendingEdits, (edit) => edit(this.plan)),
    );
  }

  /** Runs a command after committing any typed text, so that the command sees the plan as it is on screen. */
  perform(command: (editor: Editor) => unknown): void {
    this.commitTyping()
      .then(() => command(this))
      .catch(showError);
  }

  private onEntries(entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (entry.type === "started" || entry.type === "sent-back") {
        this.streams.clear(entry.target);
      }
    }
    if (isWatched(this.live.state) || entries.some(({ type }) => RENDERED_IMMEDIATELY.includes(type)))
      this.throttle.now();
    else this.throttle.soon();
  }

  private render(): void {
    const { state } = this.live;
    const { state: rendered, selection, panel } = this.view.getState();
    this.view.setState({ state, selection: prunedSelection(state.plan, selection) });

    // Switching panels would unmount the field that the user is typing in.
    if (isTextField(document.activeElement)) return;
    const { run } = state;
    const arrived = openProposals(state).filter(({ id }) => !rendered.proposals.some((known) => known.id === id));
    if (arrived.some(({ requested }) => requested || panel === "answer")) this.showPanel("default");
    else if (run !== rendered.run && run?.phase === "ended" && run.ending.why === "finished") this.showPanel("answer");
  }
}

function prunedSelection(plan: Plan, selection: Selection): Selection {
  const graph = graphOf(plan);
  const ids = selection.ids.filter((id) => graph.get(id));
  const dependencies = selection.dependencies.filter(({ from, to }) => graph.get(to)?.dependsOn.includes(from));
  const same = ids.length === selection.ids.length && dependencies.length === selection.dependencies.length;
  return same ? selection : { ids, dependencies };
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error("No plan is open.");
  return editor;
}

export function useView<Slice>(select: (view: View) => Slice): Slice {
  return useStore(useEditor().view, select);
}
