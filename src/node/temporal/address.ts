import { once } from "node:events";
import { connect, isIP } from "node:net";
import { connect as connectTls } from "node:tls";
import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";

export interface Address {
  host: string;
  port: number;
}

/** How a client opens HTTP/2: the preface, and an empty SETTINGS frame. */
const HTTP2_GREETING = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0";
const SETTINGS_FRAME = 4;

export function readAddress(text: string): Address {
  const [, host, port = "7233"] = /^(?:\w+:\/\/)?(\[[\da-f:]+\]|[\w.-]+)(?::(\d{1,5}))?\/?$/i.exec(text.trim()) ?? [];
  // Digits alone are a port without its host, which a resolver would read as an IP address.
  if (host && !/^\d+$/.test(host) && Number(port) > 0 && Number(port) < 65_536) return { host, port: Number(port) };
  throw new Refusal(
    english("--temporal needs an address such as localhost:7233, and not {text}.", { text: JSON.stringify(text) }),
  );
}

/** Resolves if what listens there speaks HTTP/2 or TLS, as Temporal does. It needs no SDK, and sends no key. */
export async function probe({ host: written, port }: Address, signal: AbortSignal): Promise<void> {
  const host = written.replace(/^\[|\]$/g, "");
  const done = new AbortController();
  const ended = AbortSignal.any([signal, done.signal]);
  const servername = process.env.TEMPORAL_TLS_SERVER_NAME || (isIP(host) ? undefined : host);
  const plain = connect(port, host);
  // The certificate is judged by the SDK, which knows the user's authorities.
  const secure = connectTls({ host, port, servername, ALPNProtocols: ["h2"], rejectUnauthorized: false });
  const sockets = [plain, secure].map((socket) => socket.on("error", () => {}));

  const speaksHttp2 = async () => {
    plain.write(HTTP2_GREETING, "latin1");
    const [bytes] = await Promise.race(["data", "close"].map((event) => once(plain, event, { signal: ended })));
    if (bytes?.[3] !== SETTINGS_FRAME) throw new Error("something else listens there");
  };
  // A server that wants a client's certificate ends the handshake with an alert.
  const speaksTls = () =>
    once(secure, "secureConnect", { signal: ended }).catch(
      (error: NodeJS.ErrnoException) => /ALERT/.test(`${error.code}`) || Promise.reject(error),
    );
  try {
    await Promise.any([speaksHttp2(), speaksTls()]);
  } catch (error) {
    throw (error as AggregateError).errors[0];
  } finally {
    done.abort();
    for (const socket of sockets) socket.destroy();
  }
}
