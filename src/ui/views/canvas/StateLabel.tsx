import { Circle, CircleCheck, CircleSlash, CircleX, LoaderCircle, type LucideIcon } from "lucide-react";
import type { CardFacts, Look } from "./card-facts";
import { BADGE_LABELS, type Badge, stateWordsOf } from "./state-labels";

const ICONS: Record<Look, LucideIcon> = {
  todo: Circle,
  running: LoaderCircle,
  done: CircleCheck,
  dropped: CircleSlash,
  failed: CircleX,
};

const CAUTION = "bg-notice-wash text-notice";
const BADGE_TINTS: Record<Badge, string> = {
  Failed: "bg-failed/10 text-failed",
  Blocked: CAUTION,
  Stale: CAUTION,
  Pinned: "bg-wash text-muted",
  PinnedStale: CAUTION,
  MayChange: "bg-wash text-notice",
  Held: CAUTION,
  Retrying: CAUTION,
  YourTurn: "bg-accent/12 text-accent-ink",
  Critical: CAUTION,
  InReview: "bg-wash text-running",
  AwaitsReview: "bg-wash text-running",
  AwaitsDecision: "bg-accent/12 text-accent-ink",
  NeedsYou: CAUTION,
  EffectUnknown: CAUTION,
  BestEffort: CAUTION,
  NoCheck: CAUTION,
  CheckFails: CAUTION,
  NoWorker: CAUTION,
  Queued: "bg-wash text-muted",
  NotNeeded: "bg-wash text-muted",
  Person: "bg-wash text-muted",
  Agent: "bg-wash text-muted",
  Command: "bg-wash text-muted",
  Approved: "bg-wash text-muted",
};

/** When zoomed out, these leave no room for the state's word. */
const LONG_BADGES: readonly Badge[] = ["AwaitsDecision", "EffectUnknown", "PinnedStale"];

/** A state as colour, icon and word together, with its badge. */
export function StateLabel({ look, atWork, ...facts }: Pick<CardFacts, "look" | "state" | "atWork" | "badge">) {
  const Icon = ICONS[look];
  const { word, badge } = stateWordsOf(facts);
  return (
    <span
      className={`look-${look} flex max-w-full shrink-0 items-center gap-1.5 whitespace-nowrap font-medium text-(--look) far:text-ink`}
    >
      <Icon
        className={`size-[1.15em] stroke-[2.25] text-(--look) ${atWork ? "animate-spin still:animate-none" : ""}`}
      />
      <span className={badge && LONG_BADGES.includes(badge) ? "far:hidden" : undefined}>{word}</span>
      {badge && (
        <span className={`truncate rounded px-1.5 py-px far:text-ink ${BADGE_TINTS[badge]}`}>
          {BADGE_LABELS[badge]}
        </span>
      )}
    </span>
  );
}
