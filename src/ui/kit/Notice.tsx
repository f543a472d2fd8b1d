import { CircleAlert, CircleCheck, Clapperboard, History, Info, TriangleAlert, X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { t } from "../../base/i18n";
import { Button, IconButton } from "./Button";
import type { Urgency } from "./NoticeStack";

const TONES = {
  error: { icon: CircleAlert, tint: "bg-failed/8", ink: "text-failed" },
  warning: { icon: TriangleAlert, tint: "bg-notice-wash", ink: "text-notice" },
  success: { icon: CircleCheck, tint: "bg-done/8", ink: "text-done" },
  info: { icon: Info, tint: "bg-wash", ink: "text-muted" },
  rehearsal: { icon: Clapperboard, tint: "bg-accent/12", ink: "text-accent-ink" },
  history: { icon: History, tint: "bg-accent/12", ink: "text-accent-ink" },
};

type Action = ComponentProps<typeof Button> & { label: string };

export interface NoticeProps {
  tone: keyof typeof TONES;
  children: ReactNode;
  /** Small buttons beside the text. Falsy entries are skipped. */
  actions?: (Action | false | undefined)[];
  /** Any other control beside the text. */
  control?: ReactNode;
  /** Adds a Dismiss button. */
  onDismiss?(): void;
  /** Spans the screen, under the top bar. */
  banner?: boolean;
  /** Screen readers announce it at once, as they do an error. */
  urgent?: boolean;
  /** A banner's place among the others, if its tone and its actions would give it the wrong one. */
  urgency?: Urgency;
}

function urgencyOf(tone: NoticeProps["tone"], buttons: readonly Action[]): Urgency {
  if (tone === "rehearsal" || tone === "history") return "mode";
  if (buttons.some((button) => button.tone === "primary" || tone === "warning")) return "question";
  if (tone === "error") return "failure";
  return tone === "warning" || buttons.length > 0 ? "warning" : "news";
}

export function Notice({ tone, children, actions = [], control, onDismiss, banner, urgent, urgency }: NoticeProps) {
  const { icon: Icon, tint, ink } = TONES[tone];
  const buttons = actions.flatMap((action) => action || []);
  return (
    <div
      role={urgent || tone === "error" ? "alert" : "status"}
      data-urgency={banner ? (urgency ?? urgencyOf(tone, buttons)) : undefined}
      className={`flex animate-fade items-start gap-2 py-2 ${buttons.length > 1 ? "max-sm:flex-wrap" : ""} ${tint} ${banner ? "border-b px-4 print:hidden" : "rounded-lg px-2.5"}`}
    >
      <Icon className={`mt-0.5 ${ink}`} />
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere">{children}</div>
      {(buttons.length > 0 || control || onDismiss) && (
        <div className="-my-1 ml-auto flex items-center gap-1">
          {buttons.map(({ label, ...button }) => (
            <Button key={label} small {...button}>
              {label}
            </Button>
          ))}
          {control}
          {onDismiss && <IconButton icon={X} label={t("Dismiss")} className="size-7!" onClick={onDismiss} />}
        </div>
      )}
    </div>
  );
}
