import { useEffect, useState } from "react";
import { t, translate } from "../../../base/i18n";
import type { ReadFile } from "../../../browser/import.worker";
import { isTextField } from "../../kit/keys";
import { Notice } from "../../kit/Notice";
import { importText, openFiles } from "./new-plans";
import { GOAL_FIELD, setGoal, usePlanning } from "./planning";

/**
 * Opens a plan that is pasted on the start page. Text pasted into the goal box stays there, since a goal may well
 * contain a list, and a notice offers to open it as a plan.
 */
export function PasteOffer() {
  const goal = usePlanning((planning) => planning.goal);
  const [offer, setOffer] = useState<{ text: string; read: ReadFile }>();

  useEffect(() => {
    const consider = async (text: string) => {
      const read = await (await import("../../../browser/read-in-worker")).readInWorker(new Blob([text]));
      if (read !== "backup" && read.plan.subtasks.length > 1) setOffer({ text, read });
    };
    const onPaste = ({ clipboardData, target, defaultPrevented }: ClipboardEvent) => {
      if (defaultPrevented || !clipboardData || !(target instanceof Element) || target.closest("[role$=dialog]"))
        return;
      // Normalise line endings as a text area does, so that the text can be found in the goal.
      const text = clipboardData.getData("text/plain").replace(/\r\n?/g, "\n").trim();
      const [file] = clipboardData.files;
      if (isTextField(target)) {
        // Most goals do not parse as a plan, so the error is ignored.
        if (target.id === GOAL_FIELD && /[\n{]|-->/.test(text)) consider(text).catch(() => {});
      } else if (file && (!text || text.endsWith(file.name))) void openFiles([...clipboardData.files]);
      else if (text && !/^https?:\S+$/.test(text)) void importText(text);
    };
    addEventListener("paste", onPaste);
    return () => removeEventListener("paste", onPaste);
  }, []);

  if (!offer || !goal.includes(offer.text)) return null;
  const { text, read } = offer;
  const open = async () => {
    if (await importText(text)) setGoal(goal.replace(text, "").trim());
  };
  return (
    <Notice tone="info" actions={[{ label: t("Open as a plan"), onClick: open }]}>
      {t("What you pasted is already a plan: {format}, with {count, plural, one {# subtask} other {# subtasks}}.", {
        format: translate(read.formatTitle),
        count: read.plan.subtasks.length,
      })}
    </Notice>
  );
}
