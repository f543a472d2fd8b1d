import { msg } from "../../base/messages";
/** A time limit, as a value for a message that another process may translate. */
export function describeWait(ms: number): string {
  return ms % 60_000 === 0
    ? msg("{minutes} min", { minutes: ms / 60_000 })
    : msg("{seconds} s", { seconds: ms / 1000 });
}
