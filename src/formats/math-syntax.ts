import type { Literal } from "mdast";
import type { Extension as FromMarkdown } from "mdast-util-from-markdown";
import type { Options as ToMarkdown } from "mdast-util-to-markdown";
import type { Code, Construct, Extension, State, TokenType } from "micromark-util-types";
import type { Processor } from "unified";
import { endOfMath, endOfMathBlock } from "./math-spans";

// remark-math reads "$5 and $10" as a formula, knows neither `\(` nor `\[`, and lets an unclosed `$$` take the rest of
// the text. This plugin makes the same nodes by the rules of math-spans.ts.

/** A formula on lines of its own. `value` is TeX. */
export interface MathBlock extends Literal {
  type: "math";
}

export interface InlineMath extends Literal {
  type: "inlineMath";
  /** The delimiter that it was written with. */
  opening: keyof typeof CLOSING;
}

declare module "mdast" {
  interface BlockContentMap {
    math: MathBlock;
  }
  interface PhrasingContentMap {
    inlineMath: InlineMath;
  }
  interface RootContentMap {
    math: MathBlock;
    inlineMath: InlineMath;
  }
}

declare module "micromark-util-types" {
  interface TokenTypeMap {
    formula: "formula";
    formulaBlock: "formulaBlock";
  }
}

const CLOSING = { $: "$", $$: "$$", "\\(": "\\)", "\\[": "\\]" };
const DOLLAR = 36;
const BACKSLASH = 92;

/** Whether a formula inside a paragraph asks for a line of its own. */
export function isDisplayed({ opening }: InlineMath): boolean {
  return opening === "$$" || opening === "\\[";
}

export function writeInlineMath({ opening, value }: InlineMath): string {
  return opening + value.replace(/\s*\n\s*/g, " ") + CLOSING[opening];
}

/** Micromark gives line endings the codes below -2. */
const isLineEnding = (code: Code) => code !== null && code < -2;

/** A construct that takes everything up to the offset that `endAt` gives. */
function span(type: TokenType, endAt: (offset: number) => number | undefined): Construct {
  return {
    // A line of a formula that starts with "-" or ">" opens no list or quote.
    concrete: true,
    tokenize(effects, ok, nok) {
      const end = endAt(this.now().offset);
      if (end === undefined) return nok;
      if (this.interrupt) return ok;
      const isAtEnd = () => this.now().offset >= end;
      const lineStart: State = (code) => {
        if (isAtEnd()) {
          effects.exit(type);
          return ok(code);
        }
        if (code === null) return nok(code);
        if (!isLineEnding(code)) {
          effects.enter("data");
          return inLine(code);
        }
        effects.enter("lineEnding");
        effects.consume(code);
        effects.exit("lineEnding");
        return lineStart;
      };
      const inLine: State = (code) => {
        if (isAtEnd() || code === null || isLineEnding(code)) {
          effects.exit("data");
          return lineStart(code);
        }
        effects.consume(code);
        return inLine;
      };
      return (code) => {
        effects.enter(type);
        return lineStart(code);
      };
    },
  };
}

const FROM_MARKDOWN: FromMarkdown = {
  enter: {
    formula() {
      this.buffer();
    },
    formulaBlock() {
      this.buffer();
    },
  },
  exit: {
    formula(token) {
      const written = this.resume();
      const opening = (["$$", "\\(", "\\["] as const).find((each) => written.startsWith(each)) ?? "$";
      const tex = written.slice(opening.length, -opening.length).trim();
      // In a table, a bar has to be escaped to stay in its cell.
      this.enter({ type: "inlineMath", opening, value: this.data.inTable ? tex.replaceAll("\\|", "|") : tex }, token);
      this.exit(token);
    },
    formulaBlock(token) {
      const written = this.resume().trim();
      this.enter({ type: "math", value: written.startsWith("\\begin") ? written : written.slice(2, -2).trim() }, token);
      this.exit(token);
    },
  },
};

const TO_MARKDOWN: ToMarkdown = {
  // A price needs no escape, and is easier to read without one.
  unsafe: [{ character: "$", after: "[^\\d\\s]", inConstruct: "phrasing" }],
  handlers: {
    math: ({ value }: MathBlock) => `$$\n${value}\n$$`,
    inlineMath: (node: InlineMath, _, { stack }) =>
      stack.includes("tableCell") ? writeInlineMath(node).replaceAll("|", "\\|") : writeInlineMath(node),
  },
};

/** A remark plugin for formulas. It comes after remark-parse. */
export function remarkFormulas(this: Processor): undefined {
  // The rules look ahead in the text, which a micromark construct is not given.
  let source = "";
  const parse = this.parser;
  if (parse) {
    this.parser = (text, file) => {
      source = text.replace(/^\uFEFF/, "");
      return parse(text, file);
    };
  }
  const inline = span("formula", (offset) => endOfMath(source, offset));
  const block = span("formulaBlock", (offset) => {
    const end = endOfMathBlock(source, offset);
    return end && end + (/^[ \t]*/.exec(source.slice(end))?.[0].length ?? 0);
  });
  const syntax: Extension = {
    text: { [DOLLAR]: inline, [BACKSLASH]: inline },
    flow: { [DOLLAR]: block, [BACKSLASH]: block },
  };
  const data = this.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), syntax];
  data.fromMarkdownExtensions = [...(data.fromMarkdownExtensions ?? []), FROM_MARKDOWN];
  data.toMarkdownExtensions = [...(data.toMarkdownExtensions ?? []), TO_MARKDOWN];
}
