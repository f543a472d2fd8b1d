import { english } from "../../../base/format-message";
import { type CodeChange, changeOf } from "../../../plan/code-change";
import { graphOf } from "../../../plan/graph";
import { type Plan, type Subtask, titleOf } from "../../../plan/schema";
import type { PromptSection } from "../../reading/prompt-section";
import type { CodingRunner } from "./job";

/** One file's diff that is longer than this is generated, as a lock file is, and would cost more than all the rest. */
const MAX_FILE_LENGTH = 40_000;
const MAX_LENGTH = 300_000;

/** A change as a model reads it. A file that is left out is still named. */
export async function diffMaterial(runner: CodingRunner, name: string, change: CodeChange): Promise<PromptSection> {
  const files = (await runner.diff(change.from, change.commit)).split(/^(?=diff --git )/m);
  let room = MAX_LENGTH;
  const shown = files.map((file) => {
    if (file.length > Math.min(MAX_FILE_LENGTH, room)) {
      const lines = file.split("\n");
      return `${lines[0]}\n[${english("{count, plural, one {# line} other {# lines}}", { count: lines.length })} of diff, too long to show. Claim nothing about them.]\n`;
    }
    room -= file.length;
    return file;
  });
  return { tag: "outcome", title: `The diff of: ${name}`, text: shown.join("") || "No file changed." };
}

/** The code that a model's subtask follows. A summary alone is not enough to review or document it. */
export function diffsOfDependencies(runner: CodingRunner, plan: Plan, { id }: Subtask): Promise<PromptSection[]> {
  const changes = graphOf(plan)
    .dependenciesOf(id)
    .flatMap((dependency) => {
      const change = changeOf(dependency);
      return change?.files ? diffMaterial(runner, titleOf(dependency), change) : [];
    });
  return Promise.all(changes);
}
