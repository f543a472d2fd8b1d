import { useQuery } from "@tanstack/react-query";
import { Wrench } from "lucide-react";
import { useState } from "react";
import { t } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { Modal } from "../../kit/Modal";
import { Notice } from "../../kit/Notice";
import { closeSettings, settingsQuery, useSettingsDialog } from "../../settings/models/model-settings";
import { SettingsForm } from "../../settings/models/SettingsForm";
import { openTools } from "../../settings/tools/tools-dialog";
import { LanguageChoice } from "./LanguageChoice";
import { SettingsRow } from "./SettingsRow";
import { SetupOptions } from "./SetupOptions";
import { WorkerList } from "./WorkerList";

export function SettingsDialog() {
  const { data, error, isFetchedAfterMount } = useQuery(settingsQuery);
  const { page, pending } = useSettingsDialog();
  const [hasEdits, setHasEdits] = useState(false);
  const offering = page === "setup" ? pending : undefined;
  return (
    <Modal
      ignoresOutsideClicks
      title={
        offering
          ? t(
              "{verb, select, plan {Choose a model to plan with} run {Choose a model to run with} check {Choose a model to check with} split {Choose a model to split with} revise {Choose a model to revise with} other {Choose a model to reply with}}",
              { verb: offering.verb },
            )
          : t("Settings")
      }
      description={
        pending
          ? pending.verb === "plan"
            ? t("Your goal is kept, and you can change this later in Settings.")
            : t("Your plan is kept, and you can change this later in Settings.")
          : data?.workers
            ? t("Where your plans are written, and where their subtasks are done.")
            : t("Choose the AI model that writes your plans and does their subtasks.")
      }
      onClose={closeSettings}
    >
      {data?.workers && <WorkerList workers={data.workers} />}
      {error ? (
        <Notice tone="error">{describeError(error)}</Notice>
      ) : (
        data &&
        isFetchedAfterMount &&
        (offering ? (
          <SetupOptions saved={data} pending={offering} />
        ) : (
          <div onChange={() => setHasEdits(true)}>
            {data.workers && !pending ? (
              <Disclosure title={t("A planner on this computer")} hint={data.settings?.plannerModel || t("None")}>
                <p className="text-xs text-muted">
                  {t(
                    "A model that is set here writes and revises plans in place of the workers' models. It does no subtask.",
                  )}
                </p>
                <SettingsForm saved={data} />
              </Disclosure>
            ) : (
              <SettingsForm saved={data} />
            )}
          </div>
        ))
      )}
      {!pending && (
        <>
          <SettingsRow title={t("Tools")} hint={t("Let subtasks search the web and use other apps.")}>
            {(hintId) => (
              <Button icon={Wrench} aria-describedby={hintId} onClick={openTools}>
                {t("Tools…")}
              </Button>
            )}
          </SettingsRow>
          <LanguageChoice hasEdits={hasEdits} />
        </>
      )}
    </Modal>
  );
}
