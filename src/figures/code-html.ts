import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import { createHighlighterCore } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import dark from "shiki/themes/github-dark-default.mjs";
import light from "shiki/themes/github-light-high-contrast.mjs";
import { GRAMMARS } from "./code-grammars";
import { languageNamed } from "./code-languages";

/** A longer line is data or minified code, on which a grammar can take minutes. */
const MAX_LINE_LENGTH = 500;
/** More spans than this take a page over 200 ms to lay out. */
const MAX_TOKENS = 5000;

// The default engine is WebAssembly, which the content policy does not allow.
const ready = createHighlighterCore({
  themes: [light, dark],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

/** Code as coloured spans, for both themes. Undefined for a language that has no grammar here, and for too much. */
export async function codeHtml(code: string, name: string): Promise<string | undefined> {
  const lang = languageNamed(name);
  if (!lang) return undefined;
  const highlighter = await ready;
  await highlighter.loadLanguage(GRAMMARS[lang]);
  const lines = highlighter.codeToTokensWithThemes(code, {
    lang,
    themes: { light, dark },
    tokenizeMaxLineLength: MAX_LINE_LENGTH,
    // The first line also compiles the grammar, and a limit on its time would leave it half coloured on a slow machine.
    tokenizeTimeLimit: 0,
  });
  if (lines.flat().length > MAX_TOKENS) return undefined;
  const spans = lines.map((tokens) =>
    tokens.map(({ content, variants }) =>
      h("span", { style: `color:light-dark(${variants.light?.color},${variants.dark?.color})` }, content),
    ),
  );
  return spans.map((line) => toHtml(line)).join("\n");
}
