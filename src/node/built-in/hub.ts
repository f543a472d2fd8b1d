import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { msg } from "../../base/messages";
import { rootCause } from "../../llm/diagnose";
import { proxiedFetch } from "../proxy";

/** A file on Hugging Face, as the hub describes it. */
interface HubFile {
  url: string;
  bytes: number;
  sha256: string;
}

interface Transfer {
  signal: AbortSignal;
  /** How long the hub may send nothing before the transfer fails. */
  stallMs: number;
}

const DOWNLOAD_ADVICE = msg("Try again later, set HF_ENDPOINT to a mirror, or use a .gguf file that you have.");

export async function findOnHub(repository: string, file: string, { signal, stallMs }: Transfer): Promise<HubFile> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const url = `${hub}/${repository}/resolve/main/${file}`;
  const unavailable = (why: string, cause?: unknown) =>
    new Error(
      msg("The model could not be downloaded from {hub} ({why}). {advice}", { hub, why, advice: DOWNLOAD_ADVICE }),
      { cause },
    );

  for (let at = url, hops = 0; hops < 5; hops++) {
    const stall = stallTimer(stallMs);
    const { status, headers } = await proxiedFetch(at, {
      method: "HEAD",
      // The checksum is in the hub's own response, not in that of the file host that it redirects to.
      redirect: "manual",
      headers: { "accept-encoding": "identity" },
      signal: AbortSignal.any([signal, stall.signal]),
    })
      .finally(stall.end)
      .catch((error: unknown) => {
        signal.throwIfAborted();
        throw unavailable(rootCause(error), error);
      });
    if (status >= 400) throw unavailable(`HTTP ${status}`);
    const sha256 = /\b[0-9a-f]{64}\b/.exec(headers.get("x-linked-etag") ?? headers.get("etag") ?? "")?.[0];
    const bytes = Number(headers.get("x-linked-size") ?? (status === 200 && headers.get("content-length")));
    if (sha256 && bytes > 0) return { url, bytes, sha256 };
    const next = headers.get("location");
    if (!next) break;
    at = new URL(next, at).href;
  }
  throw unavailable(msg("what answered there does not describe a model"));
}

/** The partial file is named after the checksum, so that a file that changed on the hub is not resumed. */
export function partialPathOf(path: string, { sha256 }: HubFile): string {
  return `${path}.${sha256.slice(0, 12)}.part`;
}

/** Resumes any earlier attempt. `path` appears only when the file is complete and verified. */
export async function download(file: HubFile, path: string, transfer: Transfer, onBytes: (bytes: number) => void) {
  const part = partialPathOf(path, file);
  const handle = await open(part, constants.O_CREAT | constants.O_WRONLY);
  try {
    let { size: written } = await handle.stat();
    onBytes(written);
    for await (const { at, bytes } of written < file.bytes ? chunksFrom(written, file, transfer) : []) {
      // Write by position, so that two processes downloading at once write the same bytes to the same places.
      for (written = at; written < at + bytes.length; ) {
        written += (await handle.write(bytes, written - at, undefined, written)).bytesWritten;
      }
      onBytes(written);
    }
  } finally {
    await handle.close();
  }

  try {
    if ((await sha256Of(part, transfer.signal)) === file.sha256) return await rename(part, path);
  } catch (error) {
    // Another process finished first.
    if (existsSync(path)) return;
    throw error;
  }
  await rm(part, { force: true });
  throw new Error(msg("The download arrived damaged: its checksum is wrong. It was discarded, so try again."));
}

async function* chunksFrom(start: number, file: HubFile, { signal, stallMs }: Transfer) {
  const stall = stallTimer(stallMs);
  try {
    const response = await proxiedFetch(file.url, {
      headers: { range: `bytes=${start}-`, "accept-encoding": "identity" },
      signal: AbortSignal.any([signal, stall.signal]),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    // A mirror may ignore the range, and send it all.
    let at = response.status === 206 ? start : 0;
    for await (const bytes of response.body ?? []) {
      yield { at, bytes };
      at += bytes.length;
      stall.reset();
    }
    if (at < file.bytes) throw new Error(msg("it ended early"));
  } catch (cause) {
    signal.throwIfAborted();
    throw new Error(
      msg("The download broke off ({cause}). What arrived is kept, so try again to resume it.", {
        cause: rootCause(cause),
      }),
      {
        cause,
      },
    );
  } finally {
    stall.end();
  }
}

/** Not `AbortSignal.timeout`: inside `AbortSignal.any`, Node 20 may collect it before it fires. */
function stallTimer(ms: number) {
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new Error(msg("nothing came for {seconds} s", { seconds: ms / 1000 }))),
    ms,
  );
  return { signal: controller.signal, reset: () => timer.refresh(), end: () => clearTimeout(timer) };
}

async function sha256Of(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const bytes of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(bytes);
  return hash.digest("hex");
}
