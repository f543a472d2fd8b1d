import { FileUp } from "lucide-react";
import { useEffect, useState } from "react";

/** Takes a file that is dropped anywhere on the page. */
export function FileDrop({ onFile }: { onFile(file: File): void }) {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file) onFile(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, [onFile]);

  if (!over) return null;
  return (
    <div className="pointer-events-none fixed inset-3 z-50 flex animate-fade flex-col items-center justify-center gap-2 rounded-2xl border-2 border-dashed border-accent bg-canvas/90 text-base font-medium">
      <FileUp className="size-7 text-accent-ink" />
      Drop the plan file to open it
    </div>
  );
}
