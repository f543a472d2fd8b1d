import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { findTemporal } from "./installed";
import { until } from "./program";

export interface ServerOptions {
  /** Keeps its database in a file, so that it outlives `kill`. */
  persistent?: boolean;
  namespace?: string;
  /** More arguments for `temporal server start-dev`. */
  args?: string[];
}

/** Temporal's CLI must not follow the user's own settings to another server. */
const NO_CONFIG = ["--disable-config-env", "--disable-config-file"];

export function withoutTemporalSettings(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("TEMPORAL_")));
}

/** A loopback port on which nothing listens. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A real `temporal server start-dev`, on loopback. */
export class TemporalServer {
  readonly address: string;
  child?: ChildProcess;
  private readonly folder = mkdtempSync(join(tmpdir(), "planvas-temporal-"));
  private readonly cli: string;

  private constructor(
    readonly port: number,
    private readonly options: ServerOptions,
  ) {
    const cli = findTemporal();
    if (!cli) throw new Error("Temporal's CLI is missing. To install it: npx tsx scripts/install-temporal.ts");
    this.cli = cli;
    this.address = `127.0.0.1:${port}`;
  }

  static async start(options: ServerOptions = {}): Promise<TemporalServer> {
    const server = new TemporalServer(await freePort(), options);
    await server.startAgain().catch((error: unknown) => server.close().then(() => Promise.reject(error)));
    return server;
  }

  /** After `kill`, at the same address. */
  async startAgain(): Promise<void> {
    const { persistent, namespace, args = [] } = this.options;
    const flags = [
      ...["--headless", "--ip", "127.0.0.1", "--port", `${this.port}`, ...NO_CONFIG],
      ...(persistent ? ["--db-filename", join(this.folder, "temporal.db")] : []),
      ...(namespace ? ["--namespace", namespace] : []),
    ];
    const child = spawn(this.cli, ["server", "start-dev", ...flags, ...args], {
      env: withoutTemporalSettings(process.env),
    });
    this.child = child;
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
    const isReady = () => printed.includes("Server:");
    await until(() => isReady() || child.exitCode !== null);
    if (!isReady()) throw new Error(`Temporal did not start:\n${printed}`);
  }

  async kill(): Promise<void> {
    const { child } = this;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  /** Runs a command of Temporal's CLI on this server, and returns its JSON. */
  async ask<Reply>(...args: string[]): Promise<Reply> {
    const flags = ["--address", this.address, "--namespace", this.options.namespace ?? "default", "--output", "json"];
    const options = { env: withoutTemporalSettings(process.env), maxBuffer: 2 ** 28 };
    const { stdout } = await promisify(execFile)(this.cli, [...args, ...flags, ...NO_CONFIG], options);
    return JSON.parse(stdout || "null");
  }

  /** Open and closed ones. The list lags by a second or so. */
  workflows(): Promise<{ execution: { workflowId: string; runId: string }; type: { name: string }; status: string }[]> {
    return this.ask("workflow", "list");
  }

  async close(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
