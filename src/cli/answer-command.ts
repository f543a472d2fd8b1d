import { extname } from "node:path";
import { english } from "../base/format-message";
import { Refusal } from "../base/refusal";
import { singleLine } from "../base/text";
import { initialState } from "../engine/journal/state";
import { withTrustedAnswer } from "../engine/status/answer";
import { unverifiedLinksIn } from "../engine/status/link-check";
import { answerFile } from "../node/answer-file";
import { ANSWER_FORMATS, type AnswerFormat } from "../sharing/answer-formats";
import { currentAnswerToSave } from "../sharing/answer-to-save";
import { Output, type OutputFlag } from "./output";
import { type PlanSource, readValidPlan } from "./plan-files";
import { unverifiedLinkLines } from "./run-messages";
import { EXIT, printStatus, stripControls } from "./terminal";

interface AnswerFlags extends OutputFlag {
  to?: AnswerFormat;
  subtask?: string;
}

const FORMAT_OF_EXTENSION: Record<string, AnswerFormat> = {
  "": "markdown",
  ".md": "markdown",
  ".markdown": "markdown",
  ".txt": "markdown",
  ".html": "html",
  ".htm": "html",
  ".docx": "docx",
  ".csv": "csv",
  ".xlsx": "xlsx",
};

export async function answerCommand(source: PlanSource, flags: AnswerFlags) {
  const to = flags.to ?? formatOfFile(flags.output);
  const output = await Output.open(flags);
  const toTerminal = process.stdout.isTTY && (!output.isFile || flags.output === "/dev/stdout");
  if (toTerminal && (to === "docx" || to === "xlsx"))
    throw new Refusal(`A ${to} file cannot be shown in a terminal. Add -o answer.${to}.`);

  const { plan, state = initialState(withTrustedAnswer(plan)) } = await readValidPlan(source, "read the answer of");
  const answer = currentAnswerToSave(state, flags.subtask);
  const { bytes, notes } = await answerFile(answer, to);
  // A model's escape codes could rewrite the screen.
  await output.write(toTerminal ? stripControls(Buffer.from(bytes).toString()) : [bytes]);

  const caveats = answer.caveats.map((caveat) => `  ${singleLine(caveat)}`);
  const links = unverifiedLinkLines(unverifiedLinksIn(answer.text, answer.check));
  for (const line of [...notes, ...links, ...(caveats.length > 0 ? ["Caveats:"] : []), ...caveats]) printStatus(line);
  output.refuseIfDiverted();
  return EXIT.done;
}

function formatOfFile(path = ""): AnswerFormat {
  const extension = extname(path).toLowerCase();
  const format = FORMAT_OF_EXTENSION[extension];
  if (format) return format;
  throw new Refusal(
    english(
      "An answer cannot be saved as {extension}. The formats are {formats}: name the file for one, or give --to.",
      { extension, formats: ANSWER_FORMATS },
    ),
  );
}
