import { useQuery } from "@tanstack/react-query";
import { Thumbnail } from "../../library/list/Thumbnail";
import { previewOf } from "./example-plans/catalogue";
import { EXAMPLES, type Example, openExample } from "./examples";

export function ExampleGallery() {
  return (
    <section aria-labelledby="examples" className="mt-10">
      <div className="flex items-baseline justify-between gap-3 px-1">
        <h2 id="examples" className="caption">
          Example plans
        </h2>
        <p className="text-xs text-muted">They open with no model</p>
      </div>
      <div className="-mx-4 grid snap-x scroll-px-4 auto-cols-[minmax(7.25rem,1fr)] grid-flow-col gap-2 overflow-x-auto px-4 py-2">
        {EXAMPLES.map((example) => (
          <Tile key={example.id} example={example} />
        ))}
      </div>
    </section>
  );
}

function Tile({ example }: { example: Example }) {
  const { id, title, note, lang } = example;
  const { data: plan } = useQuery({
    queryKey: ["example", id],
    queryFn: () => previewOf(example),
    staleTime: Infinity,
  });
  return (
    <button
      type="button"
      onClick={() => void openExample(example)}
      className="flex snap-start flex-col overflow-hidden rounded-xl border bg-surface text-left shadow-card transition-colors hover:border-accent"
    >
      <span className="block h-20 w-full border-b bg-canvas/60 p-2.5">{plan && <Thumbnail plan={plan} />}</span>
      <span lang={lang} className="flex-1 px-2.5 pt-2 leading-[18px] font-medium">
        {title}
      </span>
      <span className="px-2.5 pt-0.5 pb-2 text-[11px] text-muted">{note}</span>
    </button>
  );
}
