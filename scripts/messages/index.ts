// `npm run messages [TAG]` brings each catalogue in line with the source, starts one for TAG, and lists what is left to do.
import { writeFileSync } from "node:fs";
import { catalogueFile, problemsOf, readCatalogues } from "./check";
import { extractAll } from "./extract";

const extracted = extractAll();
const catalogues = readCatalogues();
for (const tag of process.argv.slice(2)) catalogues.set(tag, catalogues.get(tag) ?? {});

for (const [tag, catalogue] of catalogues) {
  // In the order of the source, so that a translator sees the messages of one screen together.
  const updated = Object.fromEntries(extracted.messages.map(({ text }) => [text, catalogue[text] ?? ""]));
  writeFileSync(catalogueFile(tag), `${JSON.stringify(updated, null, 2)}\n`);
  catalogues.set(tag, updated);
}

const problems = problemsOf(extracted, catalogues);
console.log(problems.join("\n") || "Every message is translated.");
process.exitCode = problems.length > 0 ? 1 : 0;
