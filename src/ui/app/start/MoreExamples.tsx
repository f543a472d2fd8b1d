import { useQuery } from "@tanstack/react-query";
import { t } from "../../../base/i18n";
import { Thumbnail } from "../../library/list/Thumbnail";
import { type Example, OTHER_EXAMPLES, planOf } from "./example-plans/catalogue";
import { openExample } from "./examples";
import { focusGoal, setGoal } from "./planning";

const GOALS = [
  [t("Choose a commute"), t("Compare cycling, the bus and walking for a 4 km commute, and recommend one.")],
  [
    t("Launch a product"),
    t("Write a launch kit for a habit-tracking app: positioning, a landing page and three emails."),
  ],
  [
    t("Plan a migration"),
    t("Plan the move of a 200 GB database from MySQL to PostgreSQL with under an hour of downtime."),
  ],
] as const;

/** The other example plans, and goals to have planned. */
export function MoreExamples() {
  return (
    <>
      <div className="-mx-1 grid grid-cols-2 gap-2 sm:grid-cols-4">
        {OTHER_EXAMPLES.map((example) => (
          <Tile key={example.id} example={example} />
        ))}
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="pr-1 text-xs text-muted">{t("Try a goal:")}</span>
        {GOALS.map(([label, goal]) => (
          <button
            key={label}
            type="button"
            onClick={() => {
              setGoal(goal);
              focusGoal();
            }}
            className="h-7 rounded-full border border-line-strong px-3 text-xs text-muted transition-colors hover:bg-wash hover:text-ink"
          >
            {label}
          </button>
        ))}
      </div>
    </>
  );
}

function Tile({ example }: { example: Example }) {
  const { id, title, note } = example;
  const { data: plan } = useQuery({ queryKey: ["example", id], queryFn: () => planOf(example), staleTime: Infinity });
  return (
    <button
      type="button"
      onClick={() => void openExample(example)}
      className="flex flex-col overflow-hidden rounded-xl border bg-surface text-left shadow-card transition-colors hover:border-accent"
    >
      <span className="block h-20 w-full border-b bg-canvas/60 p-2.5">{plan && <Thumbnail plan={plan} />}</span>
      <span className="flex-1 px-2.5 pt-2 leading-[18px] font-medium">{title}</span>
      <span className="px-2.5 pt-0.5 pb-2 text-xs text-muted">{note}</span>
    </button>
  );
}
