import { readdirSync, readFileSync } from "node:fs";
import { parseSync } from "vite";

interface Node {
  type: string;
  start: number;
  [field: string]: unknown;
}

export interface Found {
  text: string;
  /** The file, from `src`, and the line. */
  place: string;
}

export interface Extracted {
  /** What a catalogue must have. `values` has the names that the call gives, unless they are computed. */
  messages: (Found & { hasValues: boolean; hasTags: boolean; values?: string[] })[];
  /** Words that would reach the page in English, whatever its language. */
  untranslatable: Found[];
}

const TRANSLATORS = new Set(["t", "tc", "msg", "rich"]);
/** They define the translators, or are always in English. */
const NOT_TRANSLATED = /^(cli|api|testing)\/|^(base\/i18n|node\/temporal\/connection)\.ts$|\.test\.tsx?$|\.d\.ts$/;
const ERRORS = new Set(["Refusal", "ModelFault", "JobFailed", "ServerFailure"]);
const LABELS = /^(aria-)?(label|title|placeholder|description|hint|alt|heading)$/;

const child = (node: Node | undefined, field: string) => node?.[field] as Node | undefined;
const nameOf = (node: Node | undefined) => (node?.name ?? node?.value) as string | undefined;

/** A string or a template, with "0" for each of its expressions. */
function textOf(node: Node | undefined): string | undefined {
  if (node?.type === "TemplateLiteral")
    return (node.quasis as { value: { cooked: string } }[]).map(({ value }) => value.cooked).join("0");
  return (node?.type === "Literal" || node?.type === "JSXText") && typeof node.value === "string"
    ? node.value
    : undefined;
}

function isProse(text: string): boolean {
  const isClassList = !/^\s*[A-Z]|[.,?] |[.?…]$/.test(text) && /[-:[]/.test(text);
  const isSelector = /\[[\w-]+[\]=]|^[a-z0-9]+(, [a-z0-9]+)+$/.test(text);
  return !isClassList && !isSelector && /[A-Za-z]{2}[,.]? [A-Za-z]{2}|^[A-Z][a-z]+ 0|0 [a-z]{3}/.test(text);
}

/** `path` is relative to `src`. */
export function extract(path: string, code: string): Extracted {
  const found: Extracted = { messages: [], untranslatable: [] };
  const at = (node: Node, text: string) => ({ text, place: `${path}:${code.slice(0, node.start).split("\n").length}` });

  function addMessage(translator: string, call: Node, [first, second]: Node[]): void {
    const literals = translator === "tc" ? [first, second] : [first];
    if (!literals.every((one) => textOf(one) !== undefined && !(one?.expressions as Node[] | undefined)?.length)) {
      found.untranslatable.push(at(call, `${translator}() needs its message as a plain string`));
      return;
    }
    const hasValues = translator !== "tc" && second !== undefined;
    const names = (second?.properties as Node[] | undefined)?.map((one) => nameOf(child(one, "key")));
    const values = hasValues && names?.every((name) => name !== undefined) ? names : undefined;
    const hasTags = translator === "rich";
    found.messages.push({ ...at(call, literals.map(textOf).join("|")), hasValues, hasTags, values });
  }

  /** `shown` is true in a place whose every word the user reads, such as a label. */
  function visit(node: Node, shown: boolean): void {
    const text = textOf(node)?.trim();
    const isShown = shown || node.type === "JSXText";
    if (text && (isShown ? /[a-z]{2}/.test(text.replace("Planvas", "")) : path.startsWith("ui/") && isProse(text)))
      found.untranslatable.push(at(node, text));

    const callee = nameOf(child(node, "callee")) ?? "";
    const args = (node.arguments ?? []) as Node[];
    const key = /^(JSXAttribute|Property)$/.test(node.type) ? nameOf(child(node, "name") ?? child(node, "key")) : "";
    // A command's `section` is an id, whose title is looked up. Any other `section` may hold a message.
    if (key === "className" || (key === "section" && child(node, "value")?.type === "Literal")) return;
    // A plain `Error` is a fault in Planvas, and its words are for whoever fixes it.
    if (callee === "Error" || (node.type.startsWith("TS") && !/Expression$/.test(node.type))) return;
    if (TRANSLATORS.has(callee) || callee === "english") {
      if (callee !== "english") addMessage(callee, node, args);
      for (const values of args.slice(callee === "tc" ? 2 : 1)) visit(values, false);
      return;
    }
    for (const [field, value] of Object.entries(node)) {
      const passesOn =
        shown && /^(consequent|alternate|right|expression)$/.test(field) && node.type !== "BinaryExpression";
      for (const inner of [value].flat() as (Node | null)[]) {
        if (typeof inner?.type !== "string" || field === "key") continue;
        const isLabel = field === "value" && path.startsWith("ui/") && LABELS.test(`${key}`);
        const isChild = field === "children" && inner.type === "JSXExpressionContainer";
        const isError = ERRORS.has(callee) && inner === args[callee === "ModelFault" ? 1 : 0];
        visit(inner, passesOn || isLabel || isChild || isError);
      }
    }
  }

  visit(parseSync(path, code).program as unknown as Node, false);
  return found;
}

export function extractAll(): Extracted {
  const all = readdirSync("src", { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.tsx?$/.test(path) && !NOT_TRANSLATED.test(path))
    .sort()
    .map((path) => extract(path, readFileSync(`src/${path}`, "utf8")));
  return { messages: all.flatMap((one) => one.messages), untranslatable: all.flatMap((one) => one.untranslatable) };
}
