import { memo } from "react";
import type { AgentState } from "../../../engine/journal/supervision/events";
import { type Phase, phaseOf } from "../../../external/supervision/phase";
import type { Command } from "../../editor/command";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { showError } from "../../kit/toast";
import { AGENT_COMMANDS } from "./agent-commands";

const { approveAgentPlan, requestChanges, pauseAgent, resumeAgent, goToOutcome, copyToMyPlans } = AGENT_COMMANDS;

const BUTTONS: Record<Phase, { secondary?: Command; primary: Command }> = {
  "awaiting-review": { secondary: requestChanges, primary: approveAgentPlan },
  "changes-requested": { secondary: requestChanges, primary: approveAgentPlan },
  approved: { primary: pauseAgent },
  paused: { secondary: requestChanges, primary: resumeAgent },
  finished: { secondary: copyToMyPlans, primary: goToOutcome },
};

/** The primary button is one element whose command changes with the phase, so it keeps keyboard focus. */
export const AgentControls = memo(function AgentControls({ supervision }: { supervision: AgentState }) {
  const editor = useEditor();
  const { secondary, primary } = BUTTONS[phaseOf(supervision)];
  // Bypass `perform`: a verdict applies to the plan as it is at the click, and is queued while the server is down.
  const clickHandler = (command: Command) => () => Promise.resolve(command.run(editor)).catch(showError);
  return (
    <>
      {secondary && (
        <Button icon={secondary.icon} iconOnlyWhenNarrow title={secondary.label} onClick={clickHandler(secondary)}>
          {secondary.label}
        </Button>
      )}
      <Button tone={primary === pauseAgent ? "plain" : "primary"} icon={primary.icon} onClick={clickHandler(primary)}>
        {primary.label}
      </Button>
    </>
  );
});
