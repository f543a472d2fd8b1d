import { libraryConnection, NotConnected } from "../../../browser/library-connection";
import { isServedLocally } from "../../../browser/local-server";
import type { McpChange } from "../../../tools/mcp/browser-settings";
import { storedMcpSettings } from "./stored-settings";

// The local command may take a run over at any moment, so it is told of the MCP settings that this browser stores.

/** Call before a run starts. If this fails then so does the start, which reports it. */
export function shareMcpSettings(): void {
  if (!isServedLocally()) return;
  libraryConnection.request({ type: "mcp-settings", settings: storedMcpSettings() }).catch(() => {});
}

export function shareMcpChange(change: McpChange): void {
  if (!isServedLocally()) return;
  libraryConnection.request({ type: "mcp-change", change }).catch((error: unknown) => {
    if (!(error instanceof NotConnected)) return;
    // Only the connection may be down, while a run goes on with a permission that the user has taken back.
    const stop = libraryConnection.listen({
      onConnected() {
        stop();
        shareMcpChange(change);
      },
    });
  });
}
