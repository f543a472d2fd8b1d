import { Plus, Settings2, TriangleAlert, X } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { useRef } from "react";
import { t, translate } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import { withEngineTools } from "../../../engine/executors/model/tool-use/engine-tools";
import type { Tool } from "../../../engine/executors/model/tool-use/tool";
import { revealHiddenCharacters } from "../../../engine/journal/tool-calls/describe-call";
import { reviseSubtask } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import type { Subtask } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { MenuContent } from "../../kit/Menu";
import { useServersStarting } from "../../settings/mcp/mcp-tools";
import { toolRegistry, useTools } from "../../settings/tools/tool-registry";
import { openTools } from "../../settings/tools/tools-dialog";

/** The tools that a subtask may call, chosen from those that exist. */
export function ToolsField({ subtask: { id, tools: named = [] } }: { subtask: Subtask }) {
  const editor = useEditor();
  const connected = useTools();
  const tools = withEngineTools(
    useView(({ state }) => state.plan),
    connected,
  );
  const starting = useServersStarting();
  const heading = useRef<HTMLHeadingElement>(null);
  const change = (changed: (names: string[]) => string[]) =>
    editor.edit((plan) => {
      const names = changed(graphOf(plan).get(id)?.tools ?? []);
      return reviseSubtask(id, { tools: names.length > 0 ? names : null })(plan);
    });
  const others = tools.filter(({ name }) => !named.includes(name));

  return (
    <div>
      <div className="-mr-2 flex h-7 items-center">
        <h3 ref={heading} tabIndex={-1} className="caption mr-auto outline-none">
          {t("Tools")}
        </h3>
        <Button small tone="quiet" icon={Settings2} onClick={openTools}>
          {t("Set up tools")}
        </Button>
        <AddToolMenu tools={others} onChoose={({ name }) => change((names) => [...names, name])} />
      </div>
      {named.length === 0 && <p className="text-muted">{t("None. It gets a calculator if it works on a table.")}</p>}
      <ul className="-mr-2">
        {[...new Set(named)].map((name) => {
          const tool = tools.find((other) => other.name === name);
          return (
            <li key={name} className="flex items-start py-0.5">
              <div className="min-w-0 flex-1 pt-1 text-xs wrap-anywhere">
                <code className="font-semibold">{revealHiddenCharacters(name)}</code>
                {tool ? (
                  <ToolSummary tool={tool} />
                ) : starting ? (
                  <p className="text-muted">{t("The MCP servers are still starting.")}</p>
                ) : (
                  <p className="flex items-center gap-1 text-notice">
                    <TriangleAlert className="size-3" />
                    {t("Not connected, so the subtask runs without it.")}
                  </p>
                )}
              </div>
              <IconButton
                icon={X}
                label={t("Remove the tool {name}", { name })}
                className="size-7! -outline-offset-2"
                onClick={() => {
                  heading.current?.focus();
                  void change((names) => names.filter((other) => other !== name));
                }}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function ToolSummary({ tool }: { tool: Tool }) {
  const granted = !tool.harmless && (toolRegistry.allows(tool) ? t("always allowed") : t("asks first"));
  const asks = tool.fetchesUrl ? t("asks before it opens an address that the model wrote") : granted;
  return (
    <>
      {" "}
      <span className="text-muted">
        {[tool.provider && translate(tool.provider), asks].filter(Boolean).join(" · ")}
      </span>
      <p dir="auto" className="line-clamp-2 text-muted">
        {excerpt(translate(tool.description), 200)}
      </p>
    </>
  );
}

function AddToolMenu({ tools, onChoose }: { tools: readonly Tool[]; onChoose(tool: Tool): void }) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button small tone="quiet" icon={Plus}>
          {t("Add tool")}
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <MenuContent
          align="end"
          sideOffset={6}
          className="max-h-[min(24rem,var(--radix-dropdown-menu-content-available-height))] w-80 max-w-[calc(100vw-1rem)] text-xs"
        >
          {tools.map((tool) => (
            <DropdownMenu.Item key={tool.name} onSelect={() => onChoose(tool)} className={MENU_ITEM_CLASSES}>
              <code className="font-semibold">{revealHiddenCharacters(tool.name)}</code>
              <ToolSummary tool={tool} />
            </DropdownMenu.Item>
          ))}
          {tools.length === 0 && (
            <DropdownMenu.Item onSelect={openTools} className={MENU_ITEM_CLASSES}>
              {t("It has every tool. Connect more…")}
            </DropdownMenu.Item>
          )}
        </MenuContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

const MENU_ITEM_CLASSES = "cursor-pointer rounded-lg px-2 py-1.5 wrap-anywhere outline-none data-highlighted:bg-wash";
