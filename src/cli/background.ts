import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import type { AttachedDocument, Background, RecalledPassage } from "../plan/background";
import { blankPageWarnings, withDocuments } from "../plan/documents";
import { MAX_RECALLED_PLANS, recallPassages, recallPlan, similarPlans } from "../planning/planner/recall";
import { displayName, readPlanFile } from "./plan-files";
import { readDocumentFile } from "./read-document-file";
import { printStatus } from "./terminal";

export interface BackgroundFlags {
  attach?: string[];
  recall?: string[];
}

/** Reads the `--attach` and `--recall` files, and prints the excerpts that the planner will see. */
export async function backgroundFromFlags(goal: string, flags: BackgroundFlags): Promise<Background> {
  const documents = await readDocuments(flags.attach ?? []);
  for (const warning of blankPageWarnings(documents)) printStatus(warning);
  const recalled = [...(await recallPlanFiles(goal, flags.recall ?? [])), ...recallPassages(goal, documents)];
  for (const { from, title, text } of recalled) {
    const lines = text.split("\n").filter((line) => line.trim());
    const heading = from === "plan" ? `Recalled the earlier plan ${quote(title)}:` : `Recalled from ${title}:`;
    printStatus([heading, ...lines].join("\n  | "));
  }
  return { documents, recalled };
}

/** Reports all unreadable files at once, so that the user can fix them together. */
async function readDocuments(files: readonly string[]): Promise<AttachedDocument[]> {
  let documents: AttachedDocument[] = [];
  const problems: string[] = [];
  for (const file of files) {
    try {
      documents = withDocuments(documents, await readDocumentFile(file));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push(`Cannot attach ${displayName(file)}. ${error.message}`);
    }
  }
  if (problems.length > 0) throw new Refusal(problems.join("\n"));
  return documents;
}

async function recallPlanFiles(goal: string, files: readonly string[]): Promise<RecalledPassage[]> {
  const earlier = [];
  for (const file of new Set(files)) {
    const { plan } = await readPlanFile(file);
    earlier.push({ file, name: plan.name, goal: plan.description ?? "", passage: recallPlan(plan) });
  }
  const similar = similarPlans(goal, earlier);
  const filesOf = (plans: readonly { file: string }[]) => atMost(plans.map(({ file }) => displayName(file)));
  const unlike = filesOf(earlier.filter((plan) => !similar.includes(plan)));
  const surplus = filesOf(similar.slice(MAX_RECALLED_PLANS));
  if (unlike.length > 0)
    printStatus(english("Not recalled, for having too little in common with this goal: {unlike}.", { unlike }));
  if (surplus.length > 0)
    printStatus(
      english("Not recalled, since {max} others are closer to this goal: {surplus}.", {
        max: MAX_RECALLED_PLANS,
        surplus,
      }),
    );
  return similar.slice(0, MAX_RECALLED_PLANS).map(({ passage }) => passage);
}
