import { parseHTML } from "linkedom";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { passagesOf } from "../../external/review/passages";
import { blocksOf, plainText, writeMarkdown } from "../../sharing/untrusted-markdown";
import { Markdown } from "./Markdown";

function drawn(text: string, withSourcePositions = false) {
  const html = renderToStaticMarkup(createElement(Markdown, { text, withSourcePositions }));
  return parseHTML(`<body>${html}</body>`).document.querySelector(".prose");
}
const markup = (text: string) => drawn(text).innerHTML.replaceAll("\n", "");
const exported = (text: string) => writeMarkdown(blocksOf(text, 0, "test"));

test.each(["10~15分钟，门票20~30元", "5~10 euros, for 2~3 days", "~5 to 7~ km", "cd ~/a or x~/b"])(
  "%s reads as written in the page, a report, a picture and a review",
  (text) => {
    expect(markup(text)).toBe(`<p>${text}</p>`);
    expect(markup(exported(text))).toBe(`<p>${text}</p>`);
    expect(plainText(text).trim()).toBe(text);
    expect(passagesOf(text)[0].node.children).toMatchObject([{ type: "text", value: text }]);
  },
);

test.each([
  ["~~real~~ 1~2", "<p><del>real</del> 1~2</p>"],
  ["Ann Lee\n1 Mill Lane\r\nYork", "<p>Ann Lee<br>1 Mill Lane<br>York</p>"],
  ["- one\n  two", "<ul><li>one<br>two</li></ul>"],
  ["a<br>b<BR />c</br>d", "<p>a<br>b<br>c<br>d</p>"],
  ["a<br>\nb<br>", "<p>a<br>b</p>"],
  ["a\n\n<br>\n\nb", "<p>a</p><p>b</p>"],
  [
    "| **a<br>b**<br/>c |\n|-|",
    '<div class="scrolls"><table><thead><tr><th><strong>a<br>b</strong><br>c</th></tr></thead></table></div>',
  ],
  ["`<br>` <b>a</b> <br onclick=x>", "<p><code>&lt;br&gt;</code> &lt;b&gt;a&lt;/b&gt; &lt;br onclick=x&gt;</p>"],
])("%j is drawn as %s, and so is its export", (text, html) => {
  expect(markup(text)).toBe(html);
  expect(markup(exported(text))).toBe(html);
});

test("an export keeps its line breaks in readers that join lines, and a picture shows no tag", () => {
  expect(exported("Ann Lee\nYork")).toBe("Ann Lee\\\nYork\n");
  expect(plainText("| a<br>b |\n|-|").trim()).toBe("a b");
});

test("each line of a paragraph maps to its own source position, even if it repeats another", () => {
  const source = "> - la la\n>   la\n>   R &amp; D\n>   **b**\n>   la";
  const pieces = [...drawn(source, true).querySelectorAll("[data-text]")].map(({ dataset }) => dataset);
  expect(pieces.map(({ from, to }) => source.slice(from, to))).toEqual(["la la", "la", "R &amp; D", "b", "la"]);
  expect(new Set(pieces.map(({ from }) => from)).size).toBe(5);
});

test("markup that is still open at the end of a stream is drawn as if it were closed", () => {
  const arriving = (text: string) => renderToStaticMarkup(createElement(Markdown, { text, streaming: true }));
  expect(arriving("At $5 or <3 days, **the best")).toContain("<p>At $5 or &lt;3 days, <strong>the best</strong></p>");
  expect(arriving("See [the terms](https://a.te")).toContain("<p>See the terms</p>");
});
