import { useStore } from "zustand";
import { translate } from "../../../base/i18n";
import { libraryConnection } from "../../../browser/library-connection";
import { fileNews, reportFileNews } from "../../../browser/served-journal";
import { isRunning } from "../../../engine/journal/state";
import { useEditor, useView } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { rich } from "../../kit/rich";
import { showError } from "../../kit/toast";
import { useUnsavedWork } from "./queries";

/** Says that the open plan's file was damaged, or that the command which runs the plan cannot write to it. */
export function FileNotices() {
  const { key } = useEditor();
  const { damage, writeFailure } = useStore(fileNews, (news) => news[key]) ?? {};
  const running = useView(({ state }) => isRunning(state));
  // The warning about unsaved work has the same cause.
  const hasUnsaved = useUnsavedWork().some((unsaved) => unsaved.key === key);
  const dismiss = () =>
    libraryConnection
      .request({ type: "dismiss-damage", key })
      .then(() => reportFileNews(key, { damage: undefined }), showError);
  return (
    <>
      {damage && (
        <Notice banner tone="warning" onDismiss={dismiss}>
          {translate(damage)}
        </Notice>
      )}
      {writeFailure && running && !hasUnsaved && (
        <Notice banner tone="error">
          {rich("<b>The run cannot go on.</b> {cause} You can resume it once that is put right.", {
            b: (text) => <strong className="font-medium">{text}</strong>,
            cause: translate(writeFailure),
          })}
        </Notice>
      )}
    </>
  );
}
