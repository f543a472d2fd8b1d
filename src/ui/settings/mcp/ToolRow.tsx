import { useId } from "react";
import { t, tc } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import type { McpTool } from "../../../tools/mcp/offered-tools";
import { allowMcpTool, claimsOf, isMcpToolAllowed } from "./mcp-tools";

const CHOICES = [
  { label: tc("permission", "Ask"), allows: false },
  { label: t("Allow"), allows: true },
];

export function ToolRow({ tool }: { tool: McpTool }) {
  const id = useId();
  const allowed = isMcpToolAllowed(tool);
  return (
    <li className="py-2 text-xs">
      <div className="flex items-center justify-between gap-3">
        <code id={`${id}-name`} className="min-w-0 font-medium wrap-anywhere">
          {tool.name}
        </code>
        <div
          role="radiogroup"
          aria-labelledby={`${id}-name`}
          aria-describedby={`${id}-about`}
          className="flex shrink-0 rounded-lg bg-wash p-0.5"
        >
          {CHOICES.map(({ label, allows }) => (
            <label
              key={label}
              className="relative flex h-6 items-center rounded-md px-2.5 font-medium text-muted outline-offset-1 outline-accent has-checked:bg-surface has-checked:text-accent-ink has-checked:shadow-card has-focus-visible:outline-2 forced-colors:has-checked:underline"
            >
              <input
                type="radio"
                name={id}
                checked={allowed === allows}
                onChange={() => allowMcpTool(tool, allows)}
                className="absolute inset-0 size-full cursor-pointer opacity-0"
              />
              {label}
            </label>
          ))}
        </div>
      </div>
      <div id={`${id}-about`} className="text-muted wrap-anywhere">
        <p>{excerpt(tool.description, 200)}</p>
        <p className="italic">{claimsOf(tool)}</p>
      </div>
    </li>
  );
}
