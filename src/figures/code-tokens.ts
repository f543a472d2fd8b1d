import { createHighlighterCore } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import dark from "shiki/themes/github-dark-default.mjs";
import light from "shiki/themes/github-light-high-contrast.mjs";
import { GRAMMARS } from "./code-grammars";
import { languageNamed } from "./code-languages";

/** A longer line is data or minified code, on which a grammar can take minutes. */
const MAX_LINE_LENGTH = 500;

// The default engine is WebAssembly, which the content policy does not allow.
const ready = createHighlighterCore({
  themes: [light, dark],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

export interface CodeToken {
  text: string;
  /** A CSS colour for both themes. */
  color: string;
}

/** Each line's tokens. Undefined for a language that has no grammar here. */
export async function codeTokens(code: string, name: string): Promise<CodeToken[][] | undefined> {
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
  return lines.map((tokens) =>
    tokens.map(({ content, variants }) => ({
      text: content,
      color: `light-dark(${variants.light?.color},${variants.dark?.color})`,
    })),
  );
}
