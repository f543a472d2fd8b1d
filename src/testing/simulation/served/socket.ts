import type { SimulatedProcess, World } from "../world";

/** One direction of a socket. Messages arrive in order, as JSON, each after a delay of its own. */
export class Channel<Message> {
  private lastDue = 0;
  private state: "open" | "closing" | "cut" = "open";

  constructor(
    private readonly world: World,
    private readonly to: SimulatedProcess,
    private readonly receiver: { onMessage(message: Message): void; onClose(): void },
  ) {}

  send(message: Message): void {
    if (this.state !== "open") return;
    const text = JSON.stringify(message);
    this.deliver(() => this.state === "cut" || this.receiver.onMessage(JSON.parse(text)));
  }

  /** With `cut`, the messages that are on their way are lost. */
  close(cut: boolean): void {
    if (this.state !== "open") return;
    this.state = cut ? "cut" : "closing";
    this.deliver(() => this.receiver.onClose());
  }

  private deliver(arrive: () => void): void {
    const { clock, random, scenario } = this.world;
    this.lastDue = Math.max(this.lastDue, clock.now() + random.between(0, scenario.served?.socketMs ?? 0));
    this.to.clock.after(this.lastDue - clock.now(), arrive);
  }
}
