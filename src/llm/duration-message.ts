import { msg } from "../base/messages";

/** Like `formatDuration`, for text that is stored or that a model reads. */
export function durationMessage(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60)
    return msg("{seconds} s", { seconds: ms < 9950 ? (Math.round(ms / 100) / 10).toFixed(1) : seconds });
  return msg("{minutes} min {seconds} s", { minutes: Math.floor(seconds / 60), seconds: seconds % 60 });
}
