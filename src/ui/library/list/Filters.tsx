import { Search } from "lucide-react";
import type { State } from "../../../plan/schema";
import { STATE_LABELS } from "../../views/canvas/state-labels";

interface Filter {
  query: string;
  state?: State;
}

export const NO_FILTER: Filter = { query: "" };

const STATES = Object.keys(STATE_LABELS) as State[];

export function Filters({ filter, onChange }: { filter: Filter; onChange(filter: Filter): void }) {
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
          aria-label="Search plans"
          placeholder="Search titles, goals and subtasks"
          dir="auto"
          className="field pl-8 text-ellipsis"
          value={filter.query}
          onChange={({ target }) => onChange({ ...filter, query: target.value })}
        />
      </div>
      <select
        aria-label="Filter by state"
        className="field w-auto"
        value={filter.state ?? ""}
        onChange={({ target }) => onChange({ ...filter, state: STATES.find((state) => state === target.value) })}
      >
        <option value="">Any state</option>
        {STATES.map((state) => (
          <option key={state} value={state}>
            {STATE_LABELS[state]}
          </option>
        ))}
      </select>
    </search>
  );
}
