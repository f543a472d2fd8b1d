import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { type LoadedPlan, readPlan } from "../formats/read-plan";
import { LIMITS, megabytes } from "../plan/limits";
import { FORMAT_VERSION, type Plan } from "../plan/schema";
import { type LinkOptions, receivedPlan, sharedPlan } from "./shared-plan";

// A packed plan is VERSION.LENGTH.DATA: the plan file, deflated with a checksum, in base64url. The length distinguishes
// a truncated link from an altered one, and marks where the link ends in a sentence.

const LINK_VERSION = 1;
/** Browsers refuse an address that is much longer. */
const MAX_LENGTH = 1_000_000;
/** Chat apps leave a final "_" or "-" out of a link, taking it for punctuation. */
const LAST_LETTER = "z";
const askAgain = (why: string) => joinMessages([why, msg("Ask for the link again, or for the plan as a file.")]);
const damaged = () => askAgain(msg("It is damaged: some of its characters were changed on the way."));

export async function packPlan(plan: Plan, options: LinkOptions): Promise<string> {
  const file = new Blob([JSON.stringify({ version: FORMAT_VERSION, ...sharedPlan(plan, options) })]);
  const deflated = await new Response(file.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const data = toBase64url(new Uint8Array(deflated));
  if (data.length > MAX_LENGTH || file.size > LIMITS.bytes) {
    throw new Refusal(msg("This is too much for a link. Leave something out, or export Plan JSON and send that file."));
  }
  return `${LINK_VERSION}.${data.length}.${data}${LAST_LETTER}`;
}

/** Decodes the plan in a link and validates it like a file. Throws a `Refusal` if it is truncated or damaged. */
export async function unpackPlan(packed: string, newId: () => string): Promise<LoadedPlan> {
  const { plan, repairs } = readPlan(await inflated(dataIn(packed)), newId);
  return { plan: receivedPlan(plan), repairs };
}

function dataIn(packed: string): string {
  // Mail programs break long lines, and an address bar turns the breaks into escapes.
  const whole = packed.replace(/\s|%20|%0[9ad]/gi, "");
  const version = Number(/^\d+(?=\.)/.exec(whole)?.[0]);
  if (version > LINK_VERSION) {
    throw new Refusal(
      msg("It is a link of version {version}, and this Planvas reads version {known}. Update Planvas to open it.", {
        version,
        known: LINK_VERSION,
      }),
    );
  }
  if (/^(\d+(\.\d*)?)?$/.test(whole)) throw new Refusal(askAgain(msg("It was cut short before the plan begins.")));
  const [header, digits] = /^\d+\.(\d+)\./.exec(whole) ?? [];
  if (!header || version !== LINK_VERSION) throw new Refusal(damaged());
  const length = Number(digits);
  if (length > MAX_LENGTH)
    throw new Refusal(
      msg("It is longer than {limit, number} characters, the limit for a link. Ask for the plan as a file.", {
        limit: MAX_LENGTH,
      }),
    );
  const data = whole.slice(header.length, header.length + length);
  if (data.length === length) return data;
  throw new Refusal(
    askAgain(
      msg(
        "It was cut short: {count, plural, one {# character is} other {# characters are}} missing, as happens in chat apps.",
        { count: length - data.length },
      ),
    ),
  );
}

/** Stops at the limit for a plan file, since a short link can unpack to a gigabyte. */
async function inflated(data: string): Promise<Uint8Array> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LIMITS.bytes) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    const stream = new Blob([fromBase64url(data)]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream.pipeThrough(limit)).arrayBuffer());
  } catch (cause) {
    const tooLarge = msg("It unpacks to more than {limit}, the limit for a plan.", { limit: megabytes(LIMITS.bytes) });
    throw new Refusal(size > LIMITS.bytes ? tooLarge : damaged(), { cause });
  }
}
