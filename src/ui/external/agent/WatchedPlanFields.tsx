import { t } from "../../../base/i18n";
import { CommandTextButton } from "../../editor/CommandButton";
import { useView } from "../../editor/editor";
import { Section } from "../../views/inspector/fields";
import { NoteList } from "../supervision/Notes";
import { useNotes } from "../supervision/note-outbox";
import { AGENT_COMMANDS } from "./agent-commands";

/** Replaces the inspector's run settings for a plan that is only watched. */
export function WatchedPlanFields() {
  const supervision = useView(({ state }) => state.supervision);
  const notes = useNotes();
  const followed = useView(({ state }) => state.followed !== undefined);
  return (
    <>
      {supervision && notes.length > 0 && (
        <Section>
          <h3 className="caption -mb-1">{t("Your notes")}</h3>
          <NoteList supervision={supervision} />
        </Section>
      )}
      {/* The top bar has the copy button for a followed file, and once the agent has finished. */}
      {!followed && !supervision?.closed && (
        <Section>
          <p className="text-xs text-muted">
            {t("An outside agent does this plan's work. For Planvas to do it, make a copy.")}
          </p>
          <CommandTextButton small command={AGENT_COMMANDS.copyToMyPlans} className="self-start" />
        </Section>
      )}
    </>
  );
}
