import { toString as textOf } from "mdast-util-to-string";
import { parseAnswer } from "../formats/answer-markdown";
import { isPlaceOfTitle, type Pieces, type Stretch } from "../formats/answer-pieces";

export interface ContentsEntry extends Stretch {
  isSubsection: boolean;
}

export interface Contents {
  entries: ContentsEntry[];
  /** How many pieces come before it: one if the text has a title. */
  after: number;
  isOpen: boolean;
}

/** About a thousand words. */
const MIN_TEXT_LENGTH = 6000;
const MIN_SECTIONS = 3;
/** Subsections are listed only while the list stays this short, and a longer list starts folded. */
const SHORT_LIST = 20;
const MAX_SECTIONS = 300;

/** A Chinese character says about as much as three letters. */
function isLong(text: string): boolean {
  return text.length >= MIN_TEXT_LENGTH || text.replace(/\p{sc=Han}/gu, "...").length >= MIN_TEXT_LENGTH;
}

const depthOf = ({ source }: Stretch) => source.search(/[^#]/);

/** The table of contents of a text, if it is long enough to need one. */
export function contentsOf(text: string, { headings }: Pieces): Contents | undefined {
  const [first, ...rest] = headings;
  if (!first || !isLong(text)) return undefined;
  const hasTitle = rest.every((heading) => depthOf(heading) > depthOf(first));
  const listed = hasTitle ? rest : headings;
  const top = listed.reduce((least, heading) => Math.min(least, depthOf(heading)), 6);
  const sections = listed.filter((heading) => depthOf(heading) === top);
  const withSubsections = listed.filter((heading) => depthOf(heading) <= top + 1);
  const shown = withSubsections.length <= SHORT_LIST || sections.length < MIN_SECTIONS ? withSubsections : sections;
  if (shown.length < MIN_SECTIONS || shown.length > MAX_SECTIONS) return undefined;
  return {
    entries: shown.map((heading) => ({ ...heading, isSubsection: depthOf(heading) > top })),
    after: hasTitle && isPlaceOfTitle(text, first.from) && depthOf(first) === 1 ? 1 : 0,
    isOpen: shown.length <= SHORT_LIST,
  };
}

const MAX_LABEL_SOURCE = 300;

/** A heading's words, without its markup. */
export function labelOf(heading: string): string {
  const line = heading.slice(0, MAX_LABEL_SOURCE);
  return /[*_`~[\\&$]|#$/.test(line) ? textOf(parseAnswer(line)) : line.replace(/^#+\s+/, "");
}
