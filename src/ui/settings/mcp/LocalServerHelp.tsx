import { english } from "../../../base/format-message";
import { t } from "../../../base/i18n";
import { isServedLocally } from "../../../browser/local-server";
import { Disclosure } from "../../kit/Disclosure";
import { rich } from "../../kit/rich";

const EXAMPLE = `{
  "mcpServers": {
    "files": {
      "command": "npx",
      "args": ["-y", "@modelcontextprotocol/server-filesystem", "/a/folder"]
    }
  }
}`;

export function LocalServerHelp({ file = "~/.planvas/mcp.json" }: { file?: string }) {
  const values = {
    file: <code className="text-ink wrap-anywhere">{file}</code>,
    option: <code className="whitespace-nowrap text-ink">{english("--mcp-config FILE")}</code>,
  };
  return (
    <Disclosure title={t("A server that runs on your computer")}>
      <p className="text-xs text-muted">
        {isServedLocally()
          ? rich(
              "No page can start a program. Describe it in {file}, then start Planvas again. To use the file of another app, give {option}.",
              values,
            )
          : rich(
              "No page can start a program. Describe it in {file}, then start Planvas with the planvas command. To use the file of another app, give {option}.",
              values,
            )}
      </p>
      <pre className="rounded-lg bg-wash p-2.5 text-xs whitespace-pre-wrap wrap-anywhere">{EXAMPLE}</pre>
    </Disclosure>
  );
}
