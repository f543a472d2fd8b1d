import { Play } from "lucide-react";
import { afterEach, expect, test } from "vitest";
import { setLanguage } from "../../../base/i18n";
import type { Command } from "../../editor/command";
import { matchCommands } from "./match-commands";

const found = (query: string, ...rows: [string, Command["section"], string?][]) =>
  matchCommands(
    rows.map(([label, section, aliases]) => ({ label, section, aliases, icon: Play, run() {} })),
    query,
  ).map(({ label }) => label);

afterEach(() => setLanguage({ tag: "en", catalogue: new Map() }));

test("a section's name finds its main command first", () => {
  expect(
    found(
      "run",
      ["Find what can run in parallel", "Revise"],
      ["Prune", "Edit"],
      ["Approve and run", "Run"],
      ["Stop", "Run"],
      ["Run again", "Run"],
      ["Undo", "Edit"],
    ),
  ).toEqual(["Approve and run", "Run again", "Find what can run in parallel", "Stop", "Prune"]);
});

test.each(["布局", "tidy", "arrange", "排列", "ＴＩＤＹ"])("in Chinese, %s finds Tidy up", (query) => {
  setLanguage({ tag: "zh-CN", catalogue: new Map(Object.entries({ "Tidy up": "整理布局", arrange: "排列" })) });
  expect(found(query, ["撤销", "Edit"], ["整理布局", "Edit", "排列"])).toEqual(["整理布局"]);
});
