// Nothing imports this file. It makes `tsc` fail when the source and public.d.ts disagree. For example, a new field in
// the plan's schema must be declared there too.
import type * as Schema from "../plan/schema";
import type * as Entry from "./index";
import type { Options } from "./options";
import type * as Public from "./public";

type Assert<Claim extends true> = Claim;
type Extends<Given, Wanted> = [Given] extends [Wanted] ? true : false;
type Equal<One, Other> = Extends<[One, Other], [Other, One]>;
/** Without `Required`, an optional field that only one type has would pass. */
type EqualFields<One, Other> = Equal<Required<One>, Required<Other>>;

/** Fields whose inner shape is not part of the public API. */
type OpaqueFields = "recalledForPlanning" | "thoughtTrees" | "coverageRounds";

/** Fields that only one side gives a type. */
type OneSidedFields =
  | ("toolCallsSoFar" | "itemResults" | "previousAnswer" | "caveats" | "questions" | "section" | "forEach")
  | ("agent" | "command" | "check" | "checkMayFail" | "waitForReview" | "commit" | "branch" | "draftOutcome")
  | ("commitDetails" | "baseCommit");

/** These classes have private members, which are not part of the public API. */
type Classes = "ModelFault" | "PlanNotebook";

export type Conformance = [
  Assert<Equal<keyof typeof Entry, keyof typeof Public>>,
  Assert<EqualFields<Omit<typeof Entry, Classes>, Omit<typeof Public, Classes>>>,
  Assert<Extends<typeof Entry.PlanNotebook, typeof Public.PlanNotebook>>,
  Assert<Equal<keyof Entry.PlanNotebook, keyof Public.PlanNotebook>>,
  Assert<Extends<Entry.ModelFault, Public.ModelFault>>,
  Assert<EqualFields<Omit<Schema.Subtask, OneSidedFields>, Omit<Public.Subtask, OneSidedFields>>>,
  Assert<
    EqualFields<
      Omit<Schema.Plan, "subtasks" | OpaqueFields | OneSidedFields>,
      Omit<Public.Plan, "format" | "version" | "subtasks" | OpaqueFields | OneSidedFields>
    >
  >,
  Assert<Equal<keyof Options, keyof (Public.GenerateOptions & Public.ReviseOptions & Public.RunOptions)>>,
];
