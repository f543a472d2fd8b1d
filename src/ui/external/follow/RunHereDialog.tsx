import { CopyPlus } from "lucide-react";
import { t } from "../../../base/i18n";
import type { FollowedFileInfo } from "../../../engine/journal/followed-file";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Modal } from "../../kit/Modal";
import { rich } from "../../kit/rich";
import { CODING_SETUP_COMMANDS } from "../../running/coding/setup/setup-commands";
import { copyToMyPlans } from "../supervision/supervise";

/** Explains what a model would and would not do with a followed plan that is not known to be about code. */
export function RunHereDialog({ file, onClose }: { file: FollowedFileInfo; onClose(): void }) {
  const editor = useEditor();
  const copy = () => {
    onClose();
    editor.perform(copyToMyPlans);
  };
  const { runWithAgent } = CODING_SETUP_COMMANDS;
  const handToAgent = () => {
    onClose();
    editor.perform(runWithAgent.run);
  };
  return (
    <Modal
      title={t("Run a copy of this plan here?")}
      description={t("This plan only follows {name}, while someone else does the work.", { name: file.name })}
      onClose={onClose}
    >
      <ul className="list-disc space-y-1.5 pl-5">
        <li>
          {rich(
            "Here a model <b>writes text</b> for each subtask. Unless you give it tools, it cannot change code or run anything, so a green card would not mean that the work is done.",
            { b: (text) => <span className="font-medium">{text}</span> },
          )}
        </li>
        <li>
          {rich(
            "The run is on a copy in your plans. The copy does not follow {name}, and never ticks anything off in it.",
            { name: <bdi className="wrap-anywhere">{file.name}</bdi> },
          )}
        </li>
        <li>{t("Nothing starts until you approve the copy.")}</li>
      </ul>
      <div className="mt-5 flex flex-wrap justify-end gap-2">
        <Button onClick={onClose}>{t("Keep following")}</Button>
        <Button icon={runWithAgent.icon} onClick={handToAgent}>
          {runWithAgent.label}
        </Button>
        <Button tone="primary" icon={CopyPlus} onClick={copy}>
          {t("Make a copy to run")}
        </Button>
      </div>
    </Modal>
  );
}
