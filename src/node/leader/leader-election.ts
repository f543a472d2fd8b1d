import type { WebSocket } from "ws";
import { findRunningEditor } from "../running-editor";
import { PortInUse } from "../server";
import { LeaderClient } from "./leader-client";

type Listen = (port: number) => Promise<{ port: number; close(): Promise<void> }>;

/** The leader may exit between our attempt to listen and our request to identify it. */
const ATTEMPTS = 3;

/** Leader election for the editor's port: this process serves it, or stands by until the Planvas that does exits. */
export class LeaderElection {
  private release: (() => unknown) | undefined;
  private closed = false;
  /** Resolves once some process serves `port`. */
  settled: Promise<void>;

  /** `onMoved` is called when another program has the port, so that a free port was used instead. */
  constructor(
    public port: number,
    private readonly token: string,
    private readonly listen: Listen,
    private readonly events: { onMoved(from: number): void; onFailure(error: unknown): void },
  ) {
    this.settled = this.elect();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.release?.();
  }

  private async elect(): Promise<void> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (await this.tryListen(this.port)) return;
      const editor = await findRunningEditor(this.port, this.token);
      const socket = editor?.ours && (await new LeaderClient(this.port, this.token).connect());
      if (socket) return this.standBy(socket);
      if (editor && !editor.ours) break;
    }
    const from = this.port;
    await this.tryListen(0);
    this.events.onMoved(from);
  }

  private async tryListen(port: number): Promise<boolean> {
    const server = await this.listen(port).catch((error: unknown) =>
      error instanceof PortInUse && port !== 0 ? undefined : Promise.reject(error),
    );
    if (!server) return false;
    this.port = server.port;
    this.setRelease(server.close);
    return true;
  }

  private standBy(socket: WebSocket): void {
    socket.once("close", () => {
      if (!this.closed) this.settled = this.elect().catch(this.events.onFailure);
    });
    this.setRelease(() => socket.terminate());
  }

  private setRelease(release: () => unknown): void {
    this.release = release;
    if (this.closed) void release();
  }
}
