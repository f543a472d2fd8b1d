import { FileUp, Paperclip } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { create } from "zustand";
import { t } from "../../base/i18n";

const DOCUMENT_TARGET = "[data-takes-documents]";

/** The drop target under the files being dragged, if any. */
const useDrag = create<{ over?: "page" | "documents" }>(() => ({}));

/** Handles files dropped anywhere on the page, unless a `DocumentDrop` has already handled them. */
export function FileDrop({ onFiles }: { onFiles(files: File[]): void }) {
  const { over } = useDrag();
  useEffect(() => {
    const listening = new AbortController();
    const handle = (event: DragEvent) => {
      const { type, target, relatedTarget, dataTransfer, defaultPrevented: handled } = event;
      if (!dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const dragging = type === "dragover" || (type === "dragleave" && relatedTarget !== null);
      const place = target instanceof Element && target.closest(DOCUMENT_TARGET) ? "documents" : "page";
      useDrag.setState({ over: dragging ? place : undefined });
      if (type === "drop" && !handled) onFiles([...dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, [onFiles]);

  if (over !== "page") return null;
  return (
    <div className="pointer-events-none fixed inset-3 z-50 flex animate-fade items-end justify-center rounded-2xl border-2 border-dashed border-accent bg-canvas/60 pb-[12vh]">
      <p className="floating flex items-center gap-2 px-4 py-3 text-base font-medium">
        <FileUp className="size-5 text-accent-ink" />
        {t("Drop a plan file to open it, or a backup to restore it")}
      </p>
    </div>
  );
}

interface DocumentDropProps {
  onFiles(files: File[]): void;
  className?: string;
  children: ReactNode;
}

/** A part of the page where dropped files are attached. A plan file still opens, as it does anywhere else. */
export function DocumentDrop({ onFiles, className = "", children }: DocumentDropProps) {
  const { over } = useDrag();
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its Attach button does the same by keyboard.
    <div
      data-takes-documents
      className={`relative ${className}`}
      onDrop={(event) => {
        const files = [...event.dataTransfer.files];
        if (files.every(({ name }) => /\.(?:jsonl?|mmd)$/i.test(name))) return;
        event.preventDefault();
        onFiles(files);
      }}
    >
      {children}
      {over && (
        <p
          className={`pointer-events-none absolute -inset-1.5 z-[60] flex animate-fade items-center justify-center gap-2 rounded-2xl border-2 border-dashed bg-surface font-medium ${over === "documents" ? "border-accent" : "border-line-strong text-muted"}`}
        >
          <Paperclip className="text-accent-ink" />
          {t("Drop documents here to attach them")}
        </p>
      )}
    </div>
  );
}
