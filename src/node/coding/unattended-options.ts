import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import type { CodingGrant } from "../../engine/journal/coding/events";
import { mayDeliver, type RunRequest, subtasksToRun } from "../../engine/status/work-to-run";
import { type CodingSettings, isCodingPlan } from "../../plan/coding";
import type { Plan } from "../../plan/schema";
import { worksInRepository } from "../../plan/subtask-kind";
import type { Home } from "../home";

/** The flags of `planvas run` and the options of `runPlan` for work in a repository. */
export interface CodingOptions extends CodingSettings {
  repo?: string;
  allow?: readonly string[];
  taskFile?: string;
}

/** Spells an option as its caller would, for a message. */
export type OptionName = (option: keyof CodingOptions, value: string) => string;

export interface Opening {
  home: Home;
  plan: Plan;
  /** The file that the plan was read from, unless that is Planvas's own. */
  path?: string;
  /** The grant of a plan in the library, and whether it is in the library at all. */
  library?: { grant?: CodingGrant };
  name: OptionName;
}

const NEED_REPOSITORY = ["agent", "branch", "check", "setup", "allow", "taskFile"] as const;

/** Undefined for a run that does no work in a repository, which then loads neither git nor the agents' protocol. */
export async function openCoding(options: CodingOptions, run: RunRequest, opening: Opening) {
  const repo = chosenRepository(options, run, opening);
  if (repo === undefined) return undefined;
  return (await import("./unattended-coding")).UnattendedCoding.open(repo, options, opening);
}

/** The folder that the user chose, now or in the plan's grant. Refuses a run that needs one and has none. */
function chosenRepository(
  options: CodingOptions,
  run: RunRequest,
  { plan, library, name }: Opening,
): string | undefined {
  const named = (option: keyof CodingOptions) => name(option, "").replace(/^./, (first) => first.toUpperCase());
  for (const option of ["repo", "agent", "branch"] as const) {
    if (options[option]?.trim() === "")
      throw new Refusal(english("{option} is empty. Fill it in, or leave it out.", { option: named(option) }));
  }
  const given = NEED_REPOSITORY.find((option) => options[option] !== undefined);
  const hasWork = isCodingPlan(plan) && (mayDeliver(plan, run) || subtasksToRun(plan, run).some(worksInRepository));
  if (options.repo !== undefined || (!given && !hasWork)) return options.repo;
  if (library?.grant) return library.grant.repository;
  const cause = hasWork ? "This plan works" : `${named(given ?? "agent")} is for work`;
  throw new Refusal(
    english("{cause} in a git repository, and only you may choose which. Add {option}.", {
      cause,
      option: name("repo", "DIR"),
    }),
  );
}
