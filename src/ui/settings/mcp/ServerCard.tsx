import { RotateCw, Trash2 } from "lucide-react";
import { t, translate } from "../../../base/i18n";
import type { McpTool } from "../../../tools/mcp/offered-tools";
import type { McpServer } from "../../../tools/mcp/server";
import { IconButton } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { isMcpToolAllowed } from "./mcp-tools";
import { ToolRow } from "./ToolRow";

const STATES = {
  idle: { label: t("Connecting…"), ink: "text-running" },
  connecting: { label: t("Connecting…"), ink: "text-running" },
  ready: { label: t("Connected"), ink: "text-done" },
  failed: { label: t("Failed"), ink: "text-failed" },
  disabled: { label: t("Disabled in its file"), ink: "text-muted" },
};

interface ServerCardProps {
  server: McpServer;
  tools: readonly McpTool[];
  /** Absent for a server from the config file, which can only be removed there. */
  onRemove?(): void;
}

export function ServerCard({ server, tools, onRemove }: ServerCardProps) {
  const { name, status } = server;
  const { label, ink } = STATES[status.state];
  const allowed = tools.filter(isMcpToolAllowed).length;
  return (
    <li aria-label={name} className="rounded-lg border bg-raised px-3 py-1.5">
      <div className="flex min-h-8 items-center">
        <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
          <h4 className="min-w-0 font-medium wrap-anywhere">{name}</h4>
          <p role="status" className={`text-xs ${ink}`}>
            <span className="sr-only">{name}: </span>
            {label}
          </p>
          {!onRemove && status.state !== "disabled" && <p className="text-xs text-muted">{t("From your file")}</p>}
        </div>
        <div className="-mr-1.5 flex">
          {status.state !== "disabled" && (
            <IconButton
              icon={RotateCw}
              label={status.state === "ready" ? t("Reconnect {name}", { name }) : t("Retry {name}", { name })}
              onClick={() => void server.connect()}
            />
          )}
          {onRemove && <IconButton icon={Trash2} label={t("Remove {name}", { name })} onClick={onRemove} />}
        </div>
      </div>
      {status.state === "failed" && (
        <p className="mb-1.5 rounded-md bg-failed/8 px-2 py-1.5 text-xs whitespace-pre-wrap wrap-anywhere">
          {translate(status.problem)}
        </p>
      )}
      {status.state === "ready" && status.warning && (
        <p className="mb-1.5 rounded-md bg-notice-wash px-2 py-1.5 text-xs whitespace-pre-wrap wrap-anywhere">
          {translate(status.warning)}
        </p>
      )}
      {status.state === "ready" && tools.length === 0 && (
        <p className="mb-1.5 text-xs text-muted">{t("It has no tools.")}</p>
      )}
      {tools.length > 0 && (
        <Disclosure
          title={t("{count, plural, one {# tool} other {# tools}}", { count: tools.length })}
          hint={allowed > 0 ? t("{count, number} allowed", { count: allowed }) : t("Each call asks")}
        >
          <ul className="-mt-1 divide-y border-t">
            {tools.map((tool) => (
              <ToolRow key={tool.listed.name} tool={tool} />
            ))}
          </ul>
        </Disclosure>
      )}
    </li>
  );
}
