import { type Remote, wrap } from "comlink";
import pLimit from "p-limit";
import { currentLanguage } from "../base/i18n";
import type { codeTokens } from "../figures/code-tokens";
import type { diagramSvg } from "../figures/diagram-svg";
import type { DrawFigure } from "../figures/figure";
import type { Drawing } from "./figure.worker";
import { unlessCrashed } from "./worker-crash";

/** Includes fetching the library. Only a worker can be stopped in the middle of a regular expression or a layout. */
const TIME_LIMIT_MS = 15_000;

const oneAtATime = pLimit(1);
let current: { worker: Worker; drawing: Remote<Drawing> } | undefined;

function startWorker() {
  const worker = new Worker(new URL("./figure.worker.ts", import.meta.url), { type: "module" });
  const drawing = wrap<Drawing>(worker);
  // A worker starts in English, and takes its calls in order.
  void drawing.setLanguage(currentLanguage());
  return { worker, drawing };
}

/** Gives undefined if the worker fails or takes too long. The next call then starts a new one. */
function inWorker<Result>(call: (drawing: Remote<Drawing>) => Promise<Result>): Promise<Result | undefined> {
  return oneAtATime(async () => {
    current ??= startWorker();
    const { worker, drawing } = current;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const tooLate = new Promise<never>((_, reject) => {
      timer = setTimeout(reject, TIME_LIMIT_MS);
    });
    try {
      return await Promise.race([unlessCrashed(worker, call(drawing), "The drawing worker crashed."), tooLate]);
    } catch {
      worker.terminate();
      current = undefined;
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  });
}

export const drawFigureInWorker: DrawFigure = (figure) => inWorker((drawing) => drawing.figure(figure));

export const codeTokensInWorker: typeof codeTokens = (code, language) =>
  inWorker((drawing) => drawing.tokens(code, language));

export const diagramSvgInWorker: typeof diagramSvg = (source, theme) =>
  inWorker((drawing) => drawing.diagram(source, theme));
