import { systemClock } from "../../../base/clock";
import { t } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import { AgentJournal } from "../../../browser/agent-journal";
import { withPositions } from "../../../browser/layout";
import { libraryConnection } from "../../../browser/library-connection";
import { migrateAgentPreferences } from "../../../browser/plan-preferences";
import { applyStashedChanges } from "../../../browser/unsaved-changes";
import { LivePlan } from "../../../engine/journal/live-plan";
import type { PlanState } from "../../../engine/journal/state";
import { change } from "../../../engine/scheduler/actions";
import { layOutBesideText } from "../../../layout/beside-text";
import { setSubtaskOp } from "../../../plan/edits";
import type { Position } from "../../../plan/schema";
import { Editor } from "../../editor/editor";
import { isTextField } from "../../kit/keys";
import { showError } from "../../kit/toast";
import { flushOutbox } from "../supervision/note-outbox";
import { preloadLazyModules } from "./preload-modules";

/** An editor for an agent's plan, which is stored on the local server. */
export class AgentEditor extends Editor {
  private constructor(
    key: string,
    live: LivePlan,
    private readonly journal: AgentJournal,
  ) {
    super(key, live);
    this.showPanel(endedWithOutcome(live.state) ? "answer" : "default");
    let placing = false;
    live.subscribe((state, entries) => {
      const closed = entries.some(({ type }) => type === "closed") && endedWithOutcome(state);
      if (closed && !isTextField(document.activeElement)) this.showPanel("answer");
      if (placing || !lacksPositions(live)) return;
      placing = true;
      // After a failure `placing` stays set, and the canvas positions the cards without saving them.
      placeCards(live).then(() => (placing = false), showError);
    });
  }

  static async open(key: string): Promise<AgentEditor> {
    const journal = new AgentJournal(key);
    const live = await LivePlan.open(journal, systemClock);
    migrateAgentPreferences(key);
    await applyStashedChanges(key, live);
    await placeCards(live).catch(showError);
    void preloadLazyModules();
    const editor = new AgentEditor(key, live, journal);
    void flushOutbox(editor);
    return editor;
  }

  /** Whether any of the user's changes has not reached the server yet. */
  get hasUnsentChanges(): boolean {
    return this.journal.busy || this.history.pendingEdits.size > 0;
  }

  /** Commands queue behind unsent edits. Refuse them offline, or they would later act on a different selection. */
  override perform(command: (editor: Editor) => unknown): void {
    void this.commitTyping();
    if (this.hasUnsentChanges && libraryConnection.isLost) {
      showError(t("That has to wait until Planvas is back and has your last change."));
    } else super.perform(command);
  }
}

/** A review that was answered in the agent's own window has no outcome. */
function endedWithOutcome({ supervision }: PlanState): boolean {
  return supervision?.closed !== undefined && supervision.closed !== "answered";
}

function lacksPositions({ state }: LivePlan): boolean {
  return state.plan.subtasks.some(({ position }) => !position);
}

async function positionsFor({ plan, supervision }: PlanState): Promise<Map<string, Position | undefined>> {
  const isNewText = supervision?.text !== undefined && !plan.subtasks.some(({ position }) => position);
  const besideText = isNewText ? layOutBesideText(plan.subtasks) : undefined;
  return besideText ?? new Map((await withPositions(plan)).subtasks.map(({ id, position }) => [id, position]));
}

/** Saves a position for each card that has none, so that it stays put. This is not an undoable user edit. */
async function placeCards(live: LivePlan): Promise<void> {
  while (lacksPositions(live)) {
    const positions = await positionsFor(live.state);
    await change(live, ({ subtasks }) => ({
      author: "model",
      reason: msg("Lay out"),
      ops: subtasks.flatMap(({ id, position }) => {
        const newPosition = positions.get(id);
        return position || !newPosition ? [] : [setSubtaskOp(id, { position: newPosition })];
      }),
    }));
  }
}
