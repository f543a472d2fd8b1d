import { type Endpoint, expose } from "comlink";
import { setLanguage } from "../base/i18n";
import type { AnswerToSave } from "../sharing/answer-to-save";
import { addressesIn } from "../sharing/word/answer-blocks";
import { type DrawDiagram, wordFile } from "../sharing/word/word-file";

const writer = {
  setLanguage,
  addressesIn,
  write: (answer: Omit<AnswerToSave, "check">, unverified: ReadonlySet<string>, draw: DrawDiagram) =>
    wordFile({ ...answer, check: (url) => unverified.has(url) }, draw),
};

export type WordWriter = typeof writer;

expose(writer, self as Endpoint);
