import { child, childrenNamed, valueAt, type XmlElement } from "./xml";

const LEVELS = 9;
/** Letters and numerals grow with the number, so an absurd start value is written in digits. */
const MAX_SPELLED = 4000;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** Word stores no list numbers, only the rules for them. This counts as Word does, so that "clause 4.2" can be found. */
export class Numbering {
  private readonly lists: Map<string | undefined, XmlElement>;
  private readonly definitions: Map<string | undefined, XmlElement>;
  /** The latest number at each level. Lists that share a definition count on from each other. */
  private readonly counters = new Map<XmlElement, (number | undefined)[]>();
  private readonly startedLevels = new Set<string>();

  constructor(part: XmlElement | undefined) {
    this.lists = new Map(childrenNamed(part, "num").map((list) => [list.attributes.numId, list]));
    this.definitions = new Map(childrenNamed(part, "abstractNum").map((one) => [one.attributes.abstractNumId, one]));
  }

  /** The level of a list that a paragraph style is tied to. */
  levelOfStyle(listId: string, styleId: string | undefined): number {
    const level = childrenNamed(this.definitionOf(listId), "lvl").find((one) => valueAt(one, "pStyle") === styleId);
    return Number((styleId && level?.attributes.ilvl) ?? 0);
  }

  /** Counts a paragraph, and returns its label, such as "2.1" or "(a)". Every bullet is "-". */
  next(listId: string, level: number): string | undefined {
    const definition = this.definitionOf(listId);
    if (!definition || !(level >= 0 && level < LEVELS)) return undefined;
    const overrideAt = (index: number) => atLevel(this.lists.get(listId), "lvlOverride", index);
    const ruleAt = (index: number) => child(overrideAt(index), "lvl") ?? atLevel(definition, "lvl", index);
    const restartAt = (index: number) => valueAt(overrideAt(index), "startOverride");
    const startAt = (index: number) => Number(restartAt(index) ?? valueAt(ruleAt(index), "start") ?? 0);

    const counters = this.counters.get(definition) ?? [];
    this.counters.set(definition, counters);
    const key = `${listId} ${level}`;
    const previous = restartAt(level) && !this.startedLevels.has(key) ? undefined : counters[level];
    this.startedLevels.add(key);
    counters[level] = previous === undefined ? startAt(level) : previous + 1;
    for (let other = 0; other < LEVELS; other++) {
      if (other < level) counters[other] ??= startAt(other);
      else if (level < Math.min(other, Number(valueAt(ruleAt(other), "lvlRestart") ?? other)))
        counters[other] = undefined;
    }

    const rule = ruleAt(level);
    if (valueAt(rule, "numFmt") === "bullet") return "-";
    return valueAt(rule, "lvlText")?.replace(/%(\d)/g, (_, digit: string) => {
      const index = Number(digit) - 1;
      return spell(counters[index] ?? 0, child(rule, "isLgl") ? "decimal" : valueAt(ruleAt(index), "numFmt"));
    });
  }

  private definitionOf(listId: string): XmlElement | undefined {
    const definition = this.definitions.get(valueAt(this.lists.get(listId), "abstractNumId"));
    const listStyle = valueAt(definition, "numStyleLink");
    return listStyle
      ? [...this.definitions.values()].find((one) => valueAt(one, "styleLink") === listStyle)
      : definition;
  }
}

function atLevel(parent: XmlElement | undefined, name: string, level: number): XmlElement | undefined {
  return childrenNamed(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level);
}

function spell(number: number, format = "decimal"): string {
  if (format === "none") return "";
  if (!(number >= 1 && number < MAX_SPELLED)) return String(number);
  const cased = (text: string) => (format.startsWith("upper") ? text.toUpperCase() : text);
  if (format.endsWith("erLetter"))
    return cased(String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26)));
  if (format.endsWith("Roman")) return cased(roman(number));
  if (/^(?:chinese|japanese|taiwanese)Counting/.test(format) && number < 100) return chinese(number);
  return String(number).padStart(format === "decimalZero" ? 2 : 1, "0");
}

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return value ? letters + roman(number - value) : "";
}

function chinese(number: number): string {
  const digit = (value: number) => "一二三四五六七八九"[value - 1] ?? "";
  const tens = Math.floor(number / 10);
  return `${tens > 1 ? digit(tens) : ""}${tens > 0 ? "十" : ""}${digit(number % 10)}`;
}
