import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { httpFetch } from "./http-fetch";

const POST = { method: "POST", body: "é?", headers: { authorization: "Bearer key" } };

async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test.for([
  [307, "POST é?"],
  [303, "GET "],
])("a %i redirect is followed, and the first request is not repeated", async ([status, second]) => {
  const seen = [];
  const url = await serve(async (request, response) => {
    seen.push(`${request.method} ${await text(request)}`);
    if (request.url === "/") response.writeHead(status, { location: "/next" });
    response.end(request.headers.authorization);
  });
  expect([await (await httpFetch(url, POST)).text(), seen]).toEqual(["Bearer key", ["POST é?", second]]);
});

test("a reply that is compressed unasked is read", async () => {
  const url = await serve((_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("Hi")));
  expect(await (await httpFetch(url, POST)).text()).toBe("Hi");
});

test.for(["before the head", "in the body"])(
  "an abort %s closes the connection, and gives its reason",
  async (when) => {
    const controller = new AbortController();
    const reason = new Error("Enough");
    let closed: Promise<unknown> | undefined;
    const url = await serve((_, response) => {
      closed = once(response, "close");
      if (when === "in the body") response.write("Some");
      else controller.abort(reason);
    });
    const reading = httpFetch(url, { ...POST, signal: controller.signal }).then((response) => {
      controller.abort(reason);
      return response.text();
    });
    await expect(reading).rejects.toBe(reason);
    await closed;
  },
);

test("a reply that breaks off fails, rather than ends", async () => {
  const url = await serve((_, response) => response.write("Some", () => response.destroy()));
  await expect(httpFetch(url, POST).then((response) => response.text())).rejects.toThrow();
});
