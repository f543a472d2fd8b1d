import { t, tc } from "../../base/i18n";

const LABELS = new Map(
  Object.entries({
    name: t("Name"),
    description: t("Description"),
    expectedOutcome: t("Expected outcome"),
    dependsOn: t("Depends on"),
    group: tc("field", "Group"),
    complexity: t("Complexity"),
    produces: t("Produces"),
    consumes: t("Consumes"),
    inScope: t("In scope"),
    outOfScope: t("Out of scope"),
    tools: t("Tools"),
    documentUse: t("Use of documents"),
    persona: t("Persona"),
    mustInclude: t("Must include"),
    section: t("Section"),
    forEach: t("For each"),
    assignee: t("Done by"),
    agent: t("Agent"),
    command: t("Command"),
    check: tc("field", "Check"),
    checkMayFail: t("Check may fail"),
    waitForReview: t("Wait for review"),
    revisionNote: t("Note"),
    abandoned: t("Abandoned"),
    pinned: t("Pinned"),
    outcome: t("Outcome"),
    answer: t("Answer"),
    summary: t("Summary"),
    assumptions: t("Assumptions"),
    complexityScore: t("Complexity"),
    inputs: t("Inputs"),
    notes: t("Notes"),
    settings: t("Settings"),
    attachedDocuments: t("Documents"),
    recalledForPlanning: t("Recalled"),
    thoughtTrees: t("Explorations"),
    orderOfSections: t("Order of sections"),
  }),
);

/** A field that Planvas does not know, from another tool's file, is named by its key. */
export function fieldLabel(field: string): string {
  const words = () => field.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).trim();
  return LABELS.get(field) ?? words().replace(/^./, (first) => first.toUpperCase());
}

const YES_OR_NO = { yes: t("yes"), no: t("no") };
const WORDS: Record<string, Record<string, string>> = {
  abandoned: YES_OR_NO,
  pinned: YES_OR_NO,
  checkMayFail: YES_OR_NO,
  waitForReview: YES_OR_NO,
  complexity: { low: t("low"), medium: t("medium"), high: t("high") },
  assignee: { model: t("Model"), human: t("Person"), agent: t("Agent"), command: t("Command") },
};

/** The value of a field that holds one of a few fixed words, in the reader's language. */
export function valueLabel<Value>(field: string, value: Value): Value | string {
  const words = Object.hasOwn(WORDS, field) ? WORDS[field] : undefined;
  return (words && typeof value === "string" && Object.hasOwn(words, value) && words[value]) || value;
}
