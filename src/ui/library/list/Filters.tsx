import { Search } from "lucide-react";
import { t } from "../../../base/i18n";
import type { PlanSummary } from "../../../library/plan-summary";
import type { State } from "../../../plan/schema";
import { STATE_LABELS } from "../../views/canvas/state-labels";
import { prepareSearch } from "./use-search";

interface Filter {
  query: string;
  only?: State | "agents";
}

export const NO_FILTER: Filter = { query: "" };

const STATES = Object.keys(STATE_LABELS) as State[];

export function passesFilter({ only }: Filter, { state, agent }: PlanSummary): boolean {
  return !only || (only === "agents" ? agent !== undefined : state === only);
}

interface FiltersProps {
  filter: Filter;
  /** Whether any of the plans is an agent's. */
  anyAgents: boolean;
  onChange(filter: Filter): void;
}

export function Filters({ filter, anyAgents, onChange }: FiltersProps) {
  return (
    <search
      className="flex min-w-0 flex-1 basis-72 scroll-mb-64 gap-2"
      // The search box is low on the page, so the results would often be off screen.
      onChange={({ currentTarget }) => currentTarget.scrollIntoView({ block: "nearest" })}
    >
      <div className="relative min-w-0 flex-1">
        <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
        <input
          type="search"
          aria-label={t("Search plans")}
          placeholder={t("Search titles, goals and subtasks")}
          dir="auto"
          className="field pl-8 text-ellipsis"
          value={filter.query}
          onFocus={prepareSearch}
          onChange={({ target }) => onChange({ ...filter, query: target.value })}
        />
      </div>
      <select
        aria-label={t("Filter by state")}
        className="field w-auto"
        value={filter.only ?? ""}
        onChange={({ target }) =>
          onChange({ ...filter, only: [...STATES, "agents" as const].find((only) => only === target.value) })
        }
      >
        <option value="">{t("Any state")}</option>
        {STATES.map((state) => (
          <option key={state} value={state}>
            {STATE_LABELS[state]}
          </option>
        ))}
        {(anyAgents || filter.only === "agents") && <option value="agents">{t("From agents")}</option>}
      </select>
    </search>
  );
}
