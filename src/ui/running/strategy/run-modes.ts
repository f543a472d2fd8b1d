import { msg } from "../../../base/messages";
import { byUser, type Edit } from "../../../plan/edits";
import { DEFAULT_STRATEGY, type Strategy } from "../../../plan/strategy";

/** The named run strategies. Explore is missing because it only changes planning, and runs like Careful. */
export const RUN_MODES = {
  quick: { review: "never", coverage: false },
  careful: { review: "hard", coverage: false },
  research: { review: "hard", coverage: true },
} as const satisfies Record<string, Partial<Strategy>>;

export type RunMode = keyof typeof RUN_MODES;

export function runModeOf(strategy: Strategy): RunMode | undefined {
  const matches = (mode: RunMode) => Object.keys(differences(RUN_MODES[mode], strategy)).length === 0;
  return (Object.keys(RUN_MODES) as RunMode[]).find(matches);
}

/** The settings whose values differ from `defaults`. */
export function differences<Settings extends object>(settings: Settings, defaults: object): Partial<Settings> {
  const differing = Object.entries(settings).filter(([key, value]) => value !== Reflect.get(defaults, key));
  return Object.fromEntries(differing) as Partial<Settings>;
}

/** A setting at its default is removed from the plan. Other keys in `plan.settings` are preserved. */
export function reviseStrategy(fields: Partial<Strategy>): Edit {
  return (plan) => {
    const others = Object.entries(plan.settings ?? {}).filter(([key]) => !Object.hasOwn(fields, key));
    const entries = [...others, ...Object.entries(differences(fields, DEFAULT_STRATEGY))];
    const settings = entries.length > 0 ? Object.fromEntries(entries) : null;
    return byUser(msg("Change how the plan runs"), [{ type: "set-plan", fields: { settings } }]);
  };
}
