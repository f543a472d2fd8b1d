import { useEffect, useId, useRef, useState } from "react";
import { useStore } from "zustand";
import { t, translate } from "../../../base/i18n";
import type { McpServer } from "../../../tools/mcp/server";
import { Notice } from "../../kit/Notice";
import { AddServer } from "./AddServer";
import { LocalServerHelp } from "./LocalServerHelp";
import { mcpToolsReady } from "./mcp-tools";
import { ServerCard } from "./ServerCard";
import { removeServer, serversStore } from "./servers";

export function McpServers() {
  const { local, added, tools } = useStore(serversStore);
  const [announcement, setAnnouncement] = useState("");
  const heading = useRef<HTMLHeadingElement>(null);
  const headingId = useId();
  useEffect(() => void mcpToolsReady(), []);

  const servers = [...(local?.servers ?? []), ...added];
  const remove = (server: McpServer) => {
    heading.current?.focus();
    setAnnouncement(t("Removed {name}.", { name: server.name }));
    void removeServer(server);
  };
  return (
    <section aria-labelledby={headingId} className="flex flex-col gap-3">
      <div>
        <h3 id={headingId} ref={heading} tabIndex={-1} className="font-semibold outline-none">
          {t("MCP servers")}
        </h3>
        <p className="text-xs text-muted">
          {t(
            "They give subtasks the tools of other apps. These can act outside Planvas, so each use asks you first, unless you allow that tool.",
          )}
        </p>
      </div>
      {local?.problem && <Notice tone="error">{translate(local.problem)}</Notice>}
      {servers.length > 0 && (
        <ul className="flex flex-col gap-2">
          {servers.map((server) => (
            <ServerCard
              key={server.id}
              server={server}
              tools={tools.filter((tool) => tool.server.id === server.id)}
              onRemove={added.includes(server) ? () => remove(server) : undefined}
            />
          ))}
        </ul>
      )}
      <AddServer onAdded={({ name }) => setAnnouncement(t("Connected to {name}.", { name }))} />
      <LocalServerHelp file={local?.file} />
      <p aria-live="polite" className="sr-only">
        {announcement}
      </p>
    </section>
  );
}
