import { useQuery } from "@tanstack/react-query";
import { t } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import { Modal } from "../../kit/Modal";
import { Notice } from "../../kit/Notice";
import { McpServers } from "../mcp/McpServers";
import { useModelCanSearch } from "../models/model-settings";
import { closeTools } from "./tools-dialog";
import { WebSection } from "./WebSection";
import { webSettingsQuery } from "./web-settings";

export function ToolsDialog() {
  const { data, error } = useQuery(webSettingsQuery);
  const canSearch = useModelCanSearch();
  return (
    <Modal
      ignoresOutsideClicks
      title={t("Tools")}
      description={t("A subtask uses only the tools that its card shows.")}
      onClose={closeTools}
    >
      <div className="flex flex-col gap-5">
        {!canSearch && (
          <Notice tone="warning">{t("The built-in model cannot use tools. Choose another in Settings.")}</Notice>
        )}
        {error ? <Notice tone="error">{describeError(error)}</Notice> : data && <WebSection saved={data} />}
        <hr />
        <McpServers />
      </div>
    </Modal>
  );
}
