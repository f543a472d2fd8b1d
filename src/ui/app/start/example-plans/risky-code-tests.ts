import { english } from "../../../../base/format-message";
import { t } from "../../../../base/i18n";
import type { Draft, DraftSubtask } from "./draft";

function steps(): DraftSubtask[] {
  const [prepare, write, finish] = [t("Prepare"), t("Write the tests"), t("Fix and finish")];
  const testsOf = (number: number): DraftSubtask => ({
    id: `tests-${number}`,
    name: t("Test module {number}", { number }),
    description: t(
      "Test module {number} of the list through its public interface: usual input, edge cases and failures. Where a test shows a bug, mark it as an expected failure and leave the code alone.",
      { number },
    ),
    expectedOutcome: t("New tests that need no network, and each bug that they show"),
    outOfScope: [t("The other modules"), t("Changes to the shared helpers")],
    dependsOn: ["helpers"],
    group: [write],
  });
  const tests = [1, 2, 3].map(testsOf);
  return [
    {
      id: "survey",
      name: t("Find the riskiest code"),
      description: t(
        "Read the code, the tests and the git history. Choose three separate modules that matter to users, change often and have few tests. List them in TESTING.md, and change no other file.",
      ),
      expectedOutcome: t("Modules 1, 2 and 3, each with its files and the behaviour that is not tested"),
      group: [prepare],
    },
    {
      id: "helpers",
      name: t("Add shared test helpers"),
      description: t(
        "Add the fixtures and fakes that more than one of the three modules needs, in the style of the existing tests.",
      ),
      expectedOutcome: t("The list of modules 1, 2 and 3 again in full, then each helper and how to use it"),
      dependsOn: ["survey"],
      group: [prepare],
    },
    ...tests,
    {
      id: "fix",
      name: t("Fix the bugs that were found"),
      description: t(
        "Make each new expected failure pass with the smallest fix, and remove its mark. Weaken no test. Where the right behaviour is unclear, leave it and say so.",
      ),
      expectedOutcome: t("Each bug with its cause and its fix, and any that need a decision"),
      dependsOn: tests.map(({ id }) => id),
      complexity: "high",
      group: [finish],
    },
    {
      id: "ci",
      name: t("Run the tests in CI"),
      description: t(
        "Make sure that the existing CI runs the new tests on each pull request. Say in the README how to run them all, and how to run one.",
      ),
      expectedOutcome: t("What changed in CI and in the README"),
      dependsOn: tests.map(({ id }) => id),
      complexity: "low",
      group: [finish],
    },
  ];
}

/** It names no file or language, so it suits any repository. Only a real run can make commits, so it has no samples. */
export const riskyCodeTests = (): Draft => ({
  description: t("Add tests to the three riskiest modules of this repository, and fix the bugs that they find."),
  expectedOutcome: t("One branch with the new tests and the fixes, on which all tests pass"),
  summary: t("Choose three modules, test them side by side, then fix what the tests find. The result is a new branch."),
  assumptions: [
    t("You have a coding agent such as Claude Code or Codex, and started the planvas command in your git repository"),
    t("The check runs this repository's tests, and they pass today. If yours is not npm test, change it"),
    t("No public interface changes"),
  ],
  settings: { check: english("npm test") },
  subtasks: steps().map((step) => ({ ...step, assignee: "agent" })),
});
