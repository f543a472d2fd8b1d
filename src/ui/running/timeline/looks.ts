import {
  ArrowRight,
  Ban,
  CircleX,
  Eye,
  Flag,
  Gauge,
  GitFork,
  ListPlus,
  type LucideIcon,
  Network,
  Plug,
  RotateCw,
  Route,
  Square,
  TriangleAlert,
  Wrench,
} from "lucide-react";
import { formatDuration, formatEstimate } from "../../../base/format";
import { t } from "../../../base/i18n";
import type { Mark, Span } from "../../../insights/timeline/lane";

export const MARK_LOOKS: Record<Mark["kind"], { icon: LucideIcon; ink: string }> = {
  continue: { icon: ArrowRight, ink: "text-muted" },
  retry: { icon: RotateCw, ink: "text-notice" },
  replan: { icon: Route, ink: "text-accent-ink" },
  final: { icon: Flag, ink: "text-accent-ink" },
  review: { icon: Eye, ink: "text-muted" },
  split: { icon: GitFork, ink: "text-accent-ink" },
  "best-effort": { icon: TriangleAlert, ink: "text-notice" },
  coverage: { icon: ListPlus, ink: "text-accent-ink" },
  explore: { icon: Network, ink: "text-accent-ink" },
  fix: { icon: Wrench, ink: "text-accent-ink" },
  revision: { icon: Wrench, ink: "text-accent-ink" },
  measure: { icon: Gauge, ink: "text-ink" },
  warning: { icon: TriangleAlert, ink: "text-notice" },
  failed: { icon: CircleX, ink: "text-failed" },
  tool: { icon: Plug, ink: "text-running" },
  denied: { icon: Ban, ink: "text-notice" },
  ending: { icon: Square, ink: "text-muted" },
};

/** Each look has a class in timeline.css. */
export const SPAN_TITLES = {
  kept: t("Work that was kept"),
  working: t("At work"),
  discarded: t("A try that was not kept"),
  "cut-short": t("A try that was cut short"),
  coverage: t("Checking the answer for gaps"),
  verdict: t("Waiting for a review"),
  slot: t("Waiting for its turn"),
  backoff: t("Waiting to try again"),
  tool: t("Waiting for a tool"),
  consent: t("Waiting for your permission"),
  person: t("Waiting for a person"),
  decision: t("Waiting for your decision"),
};

export function lookOf({ kind, result }: Span): keyof typeof SPAN_TITLES {
  return kind === "try" ? (result ?? "working") : kind;
}

export function durationText(ms: number): string {
  return ms < 3_600_000 ? formatDuration(ms) : formatEstimate(ms);
}
