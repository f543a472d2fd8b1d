import { afterEach, expect, test } from "vitest";
import { currentLanguage, setLanguage } from "../base/i18n";
import { msg } from "../base/messages";
import { readOffice } from "../formats/office/read-office";
import { answerPage } from "./answer-page";
import { prependCaveats } from "./cited-answer";
import { excelFile } from "./table-files";
import { languageOf } from "./text-language";
import { wordFile } from "./word/word-file";

const ENGLISH = currentLanguage();
const CATALOGUE = { Caveats: "注意事项", "(unverified)": "（未核实）", "{name} failed.": "{name}失败了。" };
const draw = async () => undefined;

afterEach(() => setLanguage(ENGLISH));

test("files are written in the language that is set after their writers have loaded, as in a worker", async () => {
  setLanguage({ tag: "zh-CN", catalogue: new Map(Object.entries(CATALOGUE)) });
  const answer = {
    title: "计划",
    text: "[来源网站](https://a.test/)",
    caveats: ["缺漏"],
    sources: [],
    check: () => true,
  };
  expect(readOffice("a.docx", await wordFile(answer, draw))[0].text).toMatch(/注意事项.*（未核实）/s);
  expect(await answerPage(answer, { draw })).toMatch(/<html lang="zh-CN">.*注意事项.*（未核实）/s);

  const caveats = [msg("{name} failed.", { name: "甲" })];
  expect(prependCaveats("", caveats)).toContain("甲失败了。");
  expect(readOffice("a.xlsx", excelFile([], caveats))[0].text).toMatch(/注意事项.*甲失败了。/s);
});

test("a text's language is named only where its letters tell", () => {
  const texts = ["用 Rust 写的数据库", "東京へ行く", "A trip to 杭州 in the spring", "Привет"];
  expect(texts.map(languageOf)).toEqual(["zh-CN", "ja-JP", "", ""]);
});
