import { createContext, use } from "react";
import { markdownTables } from "../../../formats/rows/markdown-tables";
import { SaveTable } from "../SaveTable";

/** The title and caveats of the text that the tables are in. Without it, they cannot be saved. */
export const TablesOf = createContext<{ title: string; caveats: readonly string[] } | undefined>(undefined);

/** `source` is the table's Markdown. */
export function TableTools({ source }: { source: string }) {
  const whole = use(TablesOf);
  if (!whole) return null;
  return (
    <div className="table-tools">
      <SaveTable {...whole} rows={() => markdownTables(source)[0]?.rows ?? []} />
    </div>
  );
}
