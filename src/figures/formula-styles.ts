import styles from "katex/dist/katex.min.css?raw";

const FOLDER = "../../node_modules/katex/dist/";
const FONTS = import.meta.glob<string>("../../node_modules/katex/dist/fonts/*.woff2", {
  query: "?inline",
  import: "default",
  eager: true,
  exhaustive: true,
});

/** KaTeX's style sheet with its fonts inside it, so that a saved page needs no other file. */
export const FORMULA_STYLES = styles.replace(
  /src:url\(([^)]+\.woff2)\)[^;}]*/g,
  (_, file: string) => `src:url(${FONTS[FOLDER + file]})`,
);
