import { useEffect } from "react";
import { t, translate } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { Section } from "../../views/inspector/fields";
import { ChosenVersion } from "./ChosenVersion";
import { showComparison, watchComparison } from "./compare";
import { readVersions, useVersions } from "./read-versions";
import { useVersionComparison } from "./use-comparison";
import { VersionList } from "./VersionList";

/** Shows the list of versions, or the version that was chosen from the list. */
export function Versions() {
  const editor = useEditor();
  const { versions, error } = useVersions(editor);
  const comparison = useVersionComparison();
  useEffect(() => watchComparison(editor), [editor]);

  if (!versions) {
    return (
      <Section>
        {error ? (
          <Notice tone="error">{t("The history could not be read. {cause}", { cause: translate(error) })}</Notice>
        ) : (
          <p role="status" className="text-muted">
            {t("Reading the history…")}
          </p>
        )}
      </Section>
    );
  }
  const show = async (chosen: number, other: number) => {
    await editor.commitTyping();
    const log = await readVersions(editor);
    if (editor.view.getState().panel === "versions") showComparison(editor, log, chosen, other);
  };
  const latest = versions.length;
  return (
    <>
      <VersionList
        versions={versions}
        hidden={comparison !== undefined}
        onChoose={(number) => editor.perform(() => show(number, number < latest ? latest : Math.max(1, latest - 1)))}
      />
      {comparison && (
        <ChosenVersion {...{ versions, comparison }} onCompare={(other) => show(comparison.chosen, other)} />
      )}
    </>
  );
}
