import { CircleAlert, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { create } from "zustand";
import { t, translate } from "../../base/i18n";
import { messageOf } from "../../base/text";
import { Button, IconButton } from "./Button";
import { KeyCap } from "./KeyCap";
import { pressedKeys } from "./keys";
import { rich } from "./rich";

export interface Toast {
  text: string;
  error?: boolean;
  /** Stays until dismissed, with no timeout. */
  persistent?: boolean;
  actions?: { label: string; run(): void }[];
}

const TIMEOUT_MS = 10_000;
const ACTIONS_KEY = "F8";
const useToast = create<{ toast?: Toast; onTop?: boolean }>(() => ({}));

export function showToast(toast: Toast | undefined): void {
  // A toast shown before a dialog opened must not cover the dialog's controls.
  useToast.setState({ toast, onTop: toast?.error || document.querySelector("[role$=dialog]") !== null });
}

/** Dismisses this toast, unless another has replaced it. */
export function dismissToast(toast: Toast): void {
  if (useToast.getState().toast === toast) showToast(undefined);
}

export function showError(error: unknown): void {
  showToast({ text: messageOf(error), error: true });
}

export function Toaster() {
  const { toast, onTop } = useToast();
  return (
    <div
      aria-live="polite"
      className={`toaster pointer-events-none fixed inset-x-3 flex justify-center md:[body:has(aside)_&]:right-[352px] print:hidden ${onTop ? "z-50" : "z-20"}`}
    >
      {toast && <ToastView key={toast.text} toast={toast} />}
    </div>
  );
}

function ToastView({ toast }: { toast: Toast }) {
  const [hovered, setHovered] = useState(false);
  const [focused, setFocused] = useState(false);
  const paused = hovered || focused;
  const firstAction = useRef<HTMLButtonElement>(null);
  const cameFrom = useRef<Element>(null);
  const hasActions = Boolean(toast.actions?.length);
  useEffect(() => {
    if (paused || toast.error || toast.persistent) return;
    const timer = setTimeout(() => showToast(undefined), TIMEOUT_MS);
    return () => clearTimeout(timer);
  }, [paused, toast]);
  useEffect(() => {
    const listening = new AbortController();
    const onKeyDown = (event: KeyboardEvent) => {
      if (pressedKeys(event) !== ACTIONS_KEY || !firstAction.current) return;
      event.preventDefault();
      if (document.activeElement !== firstAction.current) cameFrom.current = document.activeElement;
      firstAction.current.focus();
    };
    addEventListener("keydown", onKeyDown, listening);
    return () => listening.abort();
  }, []);
  const close = () => {
    if (cameFrom.current instanceof HTMLElement) cameFrom.current.focus({ preventScroll: true });
    showToast(undefined);
  };

  return (
    <section
      aria-label={t("Message")}
      // One that appears under a resting pointer is not being read.
      onPointerMove={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
      className="floating pointer-events-auto flex max-w-2xl animate-rise items-center gap-2 py-1 pr-1 pl-3.5"
    >
      {toast.error && <CircleAlert className="text-failed" />}
      <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1 py-1">
        <p role={toast.error ? "alert" : undefined} className="mr-1 wrap-anywhere">
          {translate(toast.text)}
        </p>
        {toast.actions?.map(({ label, run }, index) => (
          <Button
            key={label}
            ref={index === 0 ? firstAction : undefined}
            small
            onClick={() => {
              close();
              run();
            }}
          >
            {label}
          </Button>
        ))}
        {hasActions && (
          <span className="text-xs whitespace-nowrap text-muted pointer-coarse:hidden">
            {rich("{key} to choose", { key: <KeyCap keys={ACTIONS_KEY} /> })}
          </span>
        )}
      </div>
      <IconButton icon={X} label={t("Dismiss")} onClick={close} />
    </section>
  );
}
