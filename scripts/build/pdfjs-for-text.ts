import { readFileSync } from "node:fs";
import type { Plugin } from "vite";
import { LICENCES } from "./licences.ts";

const DRAWING = [
  [/let canvas;\n[\s\S]*?(?=if \(!globalThis\.navigator\?\.language\))/, ""],
  [/(?<=const SCALE_MATRIX = )new DOMMatrix\(\)/, "{}"],
] as const;

/**
 * When imported in Node without a native canvas package, PDF.js prints warnings and throws. Only drawing needs the
 * canvas, so this removes that code. It also adds the licences of its character maps and font, which Vite misses.
 */
export function pdfJsForText(): Plugin {
  return {
    name: "planvas:pdfjs-for-text",
    apply: "build",
    transform: {
      filter: { id: /pdfjs-dist\/legacy\/build\/pdf\.mjs$/ },
      handler(source) {
        const missing = DRAWING.find(([pattern]) => !pattern.test(source));
        if (missing) this.error(`This version of PDF.js has nothing that matches ${missing[0]}.`);
        return DRAWING.reduce((code, [pattern, instead]) => code.replace(pattern, instead), source);
      },
    },
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        const notices = bundle[LICENCES];
        if (notices?.type !== "asset") return this.error(`The build has no ${LICENCES} to complete.`);
        const notice = readFileSync("node_modules/pdfjs-dist/cmaps/LICENSE", "utf8").replace(/^%%Copyright: ?/gm, "");
        notices.source += `\n## Adobe's character maps, from pdfjs-dist (BSD-3-Clause)\n\n${notice.trim()}\n`;
        // Only the command draws diagrams with this font.
        if (this.environment.name !== "ssr") return;
        const font = readFileSync("node_modules/pdfjs-dist/standard_fonts/LICENSE_LIBERATION", "utf8");
        notices.source += `\n## Liberation Sans, from pdfjs-dist (OFL-1.1)\n\n${font.trim()}\n`;
      },
    },
  };
}
