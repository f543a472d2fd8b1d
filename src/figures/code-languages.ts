/**
 * The languages that are highlighted, each with the other names that a fence may give, and with languages that are close
 * enough to share its grammar. All of Shiki's grammars would add megabytes to the package.
 */
const LANGUAGES = {
  c: ["h", "cpp", "c++"],
  csharp: ["cs", "c#"],
  css: [],
  diff: ["patch"],
  docker: ["dockerfile"],
  go: ["golang"],
  graphql: [],
  hcl: ["terraform", "tf"],
  html: [],
  ini: ["conf", "env", "dotenv"],
  java: [],
  json: ["jsonc", "json5", "jsonl"],
  kotlin: ["kt"],
  lua: [],
  make: ["makefile"],
  markdown: ["md"],
  php: [],
  powershell: ["ps1", "pwsh"],
  python: ["py"],
  r: [],
  rust: ["rs"],
  shellscript: ["sh", "bash", "zsh", "shell", "console"],
  sql: ["postgresql", "mysql", "sqlite"],
  swift: [],
  tex: ["latex"],
  toml: [],
  tsx: ["ts", "typescript", "js", "javascript", "jsx", "mjs"],
  xml: ["svg"],
  yaml: ["yml"],
};

export type Language = keyof typeof LANGUAGES;

const BY_NAME = new Map(
  Object.entries(LANGUAGES).flatMap(([language, others]) =>
    [language, ...others].map((name) => [name, language as Language]),
  ),
);

export function languageNamed(name: string): Language | undefined {
  return BY_NAME.get(name);
}
