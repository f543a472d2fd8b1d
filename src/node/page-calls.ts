import type { WebSocket } from "ws";
import type { PageCall } from "../library/handover/kept-calls";

/** The calls that a page has asked for on one socket, by id, until it aborts them or says that it has their results. */
export class PageCalls {
  private readonly calls = new Map<number, PageCall<unknown>>();

  constructor(socket: WebSocket) {
    socket.on("close", () => {
      for (const call of this.calls.values()) call.disconnected();
    });
  }

  add<Result>(id: number, call: PageCall<Result>): Promise<Result> {
    this.calls.set(id, call);
    return call.result;
  }

  end({ type, id }: { type: "abort" | "received"; id: number }): void {
    this.calls.get(id)?.[type]();
    this.calls.delete(id);
  }
}
