import { expect, test } from "vitest";
import { chunksWithinLimit } from "./reply-limit";

const streamOf = (pieces) =>
  chunksWithinLimit(new Response(ReadableStream.from(pieces), { headers: { "content-type": "text/event-stream" } }));

test.each(["\n", "\r\n", "\r"])("each event is passed on as it ends, with lines that end in %j", async (end) => {
  const passed = [];
  const pieces = [`data: 1${end}`, end, "data: ", `2${end}${end}`, "data: 3"];
  for await (const bytes of streamOf(pieces.map((piece) => Buffer.from(piece)))) passed.push(`${Buffer.from(bytes)}`);
  expect(passed).toEqual([`data: 1${end}${end}`, `data: 2${end}${end}`, "data: 3"]);
});

test("a stream of events that hold no text is ended too, and its source is closed", async () => {
  const comment = Buffer.from(`: ${"thinking ".repeat(100_000)}\n\n`);
  let closed = false;
  function* endless() {
    try {
      for (;;) yield comment;
    } finally {
      closed = true;
    }
  }
  await expect(ReadableStream.from(streamOf(endless())).pipeTo(new WritableStream())).rejects.toThrow(
    "128 MB, the limit",
  );
  await expect.poll(() => closed).toBe(true);
});
