import { expose } from "comlink";
import { afterEach, expect, test, vi } from "vitest";
import { drawFigureInWorker } from "./figures";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a figure that takes too long ends its worker, and the next figure gets a new one", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const stuck = new MessageChannel();
  const working = new MessageChannel();
  const terminate = vi.fn();
  const workers = [Object.assign(stuck.port1, { terminate }), working.port1];
  vi.stubGlobal("Worker", new Proxy(class {}, { construct: () => workers.shift() }));
  expose({ setLanguage() {}, figure: ({ source }) => `drawn ${source}` }, working.port2);

  const drawings = ["a", "b"].map((source) => drawFigureInWorker({ kind: "diagram", source }));
  await vi.advanceTimersByTimeAsync(15_000);
  expect(await Promise.all(drawings)).toEqual([undefined, "drawn b"]);
  expect(terminate).toHaveBeenCalledOnce();
  for (const { port1 } of [stuck, working]) port1.close();
});
