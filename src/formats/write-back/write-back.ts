import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { utf16fromString } from "@exodus/bytes/utf16.js";
import { decodeText } from "../../base/decode-text";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { graphOf } from "../../plan/graph";
import type { Plan } from "../../plan/schema";
import { importPlan } from "../import-plan";
import type { Imported, ImportOptions } from "../import-report";
import { sourceOf } from "../source";
import { tagsOf } from "../task-master";
import { EditList } from "./edits";
import { intoPlanJson } from "./into-plan-json";
import { intoTaskMaster } from "./into-task-master";
import { JsonDocument } from "./json-document";
import type { JsonRecord } from "./records";
import { isSavable, isSaved, whyNoSave } from "./savable";

interface WrittenBack {
  bytes: Uint8Array;
  /** The subtasks whose id in the file differs from their id in the plan, such as new ones that were numbered. */
  renamed: [from: string, to: string][];
}

/** Applies the plan's edits to the file, leaving everything else unchanged. */
export function writeBack(bytes: Uint8Array, plan: Plan, options: ImportOptions = {}): WrittenBack {
  const read = importPlan(bytes, () => plan.id, options);
  if (!isSavable(read.format)) throw new Refusal(whyNoSave(read.formatTitle));
  const document = new JsonDocument(decodeText(bytes));
  const edits = new EditList(read.plan, plan, (of, field) => isSaved(read.format, of, field));
  const order =
    read.format === "json"
      ? intoPlanJson(document.value as JsonRecord, edits)
      : intoTaskMaster(document.value, partOf(read, bytes) ?? "", edits);
  if (read.format !== "json" && order.length === 0) throw new Refusal(msg("It would have no tasks left."));

  const written = encoderLike(bytes)(document.print());
  const reread = importPlan(written, () => plan.id, options).plan;
  const ids = new Map(order.map((id, at) => [id, reread.subtasks[at]?.id ?? id]));
  // Skip the check if the file had a loop: after the edits, the importer may break it at a different arrow.
  if (!read.repairs.some(({ problem }) => problem.kind === "loop")) checkArrows(edits, reread, ids);
  return { bytes: written, renamed: [...ids].filter(([from, to]) => from !== to) };
}

/** The tag or diagram that was read, even of a file that has only one tag so far. */
export function partOf({ format, parts }: Imported, bytes: Uint8Array): string | undefined {
  if (parts || format !== "taskmaster") return parts?.chosen;
  return [...tagsOf(sourceOf(bytes, {}).json)].find(([, { tasks }]) => tasks.length > 0)?.[0];
}

/** A final check: the file must read back with the plan's ordering, and without the arrows that the user removed. */
function checkArrows(edits: EditList, reread: Plan, ids: ReadonlyMap<string, string>): void {
  const graph = graphOf(reread);
  const idOf = (id: string) => ids.get(id) ?? id;
  const wrong = edits.plan.subtasks.find(({ id, dependsOn }) => {
    const stated = new Set(graph.get(idOf(id))?.dependsOn);
    const isLost = (other: string) => !stated.has(idOf(other)) && !graph.wouldLoop(idOf(id), idOf(other));
    const isBack = (other: string) =>
      !edits.removed.has(other) && edits.removesArrow(other, id) && stated.has(idOf(other));
    return dependsOn.some(isLost) || graphOf(edits.read).get(id)?.dependsOn.some(isBack);
  });
  if (wrong)
    throw new Refusal(
      msg("Its format cannot say what {name} waits for. Export the plan instead.", { name: quote(wrong.name) }),
    );
}

function encoderLike(bytes: Uint8Array): (text: string) => Uint8Array {
  const marked = getBOMEncoding(bytes);
  if (marked === "utf-16le") return (text) => utf16fromString(`\ufeff${text}`, "uint8-le");
  if (marked === "utf-16be") return (text) => utf16fromString(`\ufeff${text}`, "uint8-be");
  return (text) => new TextEncoder().encode(marked ? `\ufeff${text}` : text);
}
