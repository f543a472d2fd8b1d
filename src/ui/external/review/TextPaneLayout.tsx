import { BookOpenText } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { useRevision } from "./revision";
import { textPaneStoreOf, useTextPane } from "./text-pane";

const PlanText = lazy(() => import("./PlanText").then((module) => ({ default: module.PlanText })));

/** Shows the agent's text beside the plan, or over the plan on a narrow screen. */
export function TextPaneLayout({ children }: { children: ReactNode }) {
  const { title, open, covers } = useTextPane();
  const editor = useEditor();
  const parts = useRevision()?.differences.parts;
  // A card added by the new version may be off screen.
  useEffect(() => void (parts && editor.camera?.reveal(...parts.map(({ id }) => id))), [editor, parts]);
  return (
    <div className="absolute inset-0 flex">
      {open && (
        <section
          aria-label={title}
          className={`bg-surface ${covers ? "absolute inset-0 z-10" : "w-[clamp(20rem,40%,36rem)] shrink-0 border-r"}`}
        >
          <Suspense>
            <PlanText covers={covers} />
          </Suspense>
        </section>
      )}
      <div inert={covers} className="relative isolate min-w-0 flex-1">
        {children}
      </div>
    </div>
  );
}

export function TextButton() {
  const editor = useEditor();
  const { title, open } = useTextPane();
  if (!title) return null;
  return (
    <Button
      iconOnlyWhenNarrow
      tone="quiet"
      icon={BookOpenText}
      aria-expanded={open}
      className="aria-expanded:bg-wash aria-expanded:text-ink"
      onClick={() => textPaneStoreOf(editor).setState({ open: !open })}
    >
      {title}
    </Button>
  );
}
