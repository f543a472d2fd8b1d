import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect as connectHttp2, createSecureServer } from "node:http2";
import { connect, createServer } from "node:net";
import { join } from "node:path";

/** Listens on loopback. `drop` ends the connections that it has. */
export async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const drop = () => sockets.forEach((socket) => void socket.destroy());
  return { address: `127.0.0.1:${server.address().port}`, drop };
}

/** A network between one machine and Temporal. `cut` returns a function that mends it. */
export async function link({ port }) {
  let isCut = false;
  const { address, drop } = await listen(
    createServer((near) => {
      if (isCut) return near.destroy();
      const far = connect(port, "127.0.0.1").on("error", () => near.destroy());
      near
        .on("close", () => far.destroy())
        .pipe(far)
        .pipe(near);
    }),
  );
  const cut = () => {
    isCut = true;
    drop();
    return () => (isCut = false);
  };
  return { address, cut };
}

/** An authority, and its certificate for 127.0.0.1. */
function certificates(folder) {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
  const openssl = (flags) => execFileSync("openssl", `${request} ${flags}`.split(" "), { cwd: folder, stdio: "pipe" });
  openssl("-subj /CN=Authority -keyout ca.key -out ca.pem");
  const extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  openssl(`-subj /CN=Temporal -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key ${extensions}`);
  const [key, cert] = ["server.key", "server.pem"].map((name) => readFileSync(join(folder, name)));
  return { authority: join(folder, "ca.pem"), key, cert };
}

/** Does what Temporal Cloud does and the development server does not: TLS, and a check of the API key. */
export async function cloud(temporal, folder, apiKeys) {
  const { authority, ...identity } = certificates(folder);
  const requests = [];
  const ignore = () => {};
  const server = createSecureServer(identity).on("session", (session) => {
    const onward = connectHttp2(`http://${temporal.address}`).on("error", ignore);
    session.on("close", () => onward.destroy());
    session.on("stream", (near, headers) => {
      near.on("error", ignore);
      if (onward.destroyed || onward.closed) return session.destroy();
      const { authorization, "temporal-namespace": namespace } = headers;
      requests.push({ method: headers[":path"].split("/").at(-1), authorization, namespace });
      if (!apiKeys.some((key) => authorization === `Bearer ${key}`))
        return near.respond({ "content-type": "application/grpc", "grpc-status": "16" }, { endStream: true });
      const far = near.pipe(onward.request({ ...headers, ":scheme": "http" })).on("error", ignore);
      let trailers = {};
      near.on("wantTrailers", () => near.sendTrailers(trailers)).on("close", () => far.close(8));
      far.on("trailers", (given) => (trailers = given));
      far.on("response", (reply) => {
        if (near.closed || near.destroyed) return;
        const isComplete = "grpc-status" in reply;
        near.respond(reply, { endStream: isComplete, waitForTrailers: !isComplete });
        if (!isComplete) far.pipe(near);
      });
    });
  });
  return { ...(await listen(server)), authority, requests };
}
