import { createHmac, randomUUID } from "node:crypto";
import { ROUTES, SERVER_MARK } from "../protocol/api";
import { SETUP_ROUTES } from "../protocol/coding-setup";

/** The header that carries a challenge in the request for the page, and the proof in the response. */
export const CHALLENGE_HEADER = "planvas-challenge";

/** Proves that a server has the token without revealing it. It covers the port, so that it cannot be relayed. */
export function proofOf(token: string, port: number | undefined, challenge: string): string {
  return createHmac("sha256", token).update(`${port} ${challenge}`).digest("hex");
}

/** Another Planvas that holds a port. */
interface RunningEditor {
  /** Whether it shares this PLANVAS_HOME. If not, it may be another user's, and is sent neither token nor file. */
  ours: boolean;
  /** Sends it a file to open. Returns false if it is not `ours`, or the request fails. */
  handOver(file: Uint8Array<ArrayBuffer>): Promise<boolean>;
  /** Tells it where this command was started, if it is `ours`, so that it offers that repository. */
  offerFolders(folders: readonly string[]): Promise<void>;
}

export async function findRunningEditor(port: number, token: string): Promise<RunningEditor | undefined> {
  const request = (path: string, init: RequestInit) =>
    fetch(`http://127.0.0.1:${port}${path}`, { ...init, redirect: "error", signal: AbortSignal.timeout(3000) }).catch(
      () => undefined,
    );
  const challenge = randomUUID();
  const response = await request("/", { headers: { [CHALLENGE_HEADER]: challenge } });
  const page = await response?.text().catch(() => "");
  if (!page?.includes(`<meta name="${SERVER_MARK}">`)) return undefined;

  const ours = response?.headers.get(CHALLENGE_HEADER) === proofOf(token, port, challenge);
  const headers = { authorization: `Bearer ${token}` };
  return {
    ours,
    handOver: async (body) => ours && (await request(ROUTES.file, { method: "PUT", headers, body }))?.ok === true,
    async offerFolders(folders) {
      if (ours) await request(SETUP_ROUTES.offered, { method: "PUT", headers, body: JSON.stringify({ folders }) });
    },
  };
}
