import { type ClientContext, methods, type NewSessionResponse, RequestError } from "@agentclientprotocol/sdk";
import { atMost, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt, quote } from "../../base/text";
import type { Launch } from "./agent-process";

export type SessionState = Pick<NewSessionResponse, "modes" | "configOptions">;

export function modeOptionOf({ configOptions }: SessionState) {
  return configOptions?.filter((option) => option.type === "select").find(({ category }) => category === "mode");
}

/** Puts a session in a mode in which the agent asks, as none does by default. Returns that mode, or throws. */
export async function setSafeMode(
  agent: ClientContext,
  sessionId: string,
  state: SessionState,
  { title, modes, mayLackModes }: Launch,
  readOnly = false,
): Promise<string | undefined> {
  const option = modeOptionOf(state);
  const offered = option
    ? option.options.flatMap((one) => ("group" in one ? one.options : [one])).map(({ value }) => value)
    : (state.modes?.availableModes ?? []).map(({ id }) => id);
  if (offered.length === 0 && mayLackModes) return undefined;

  // A mode that asks also serves for reading, as every request to do more is then refused.
  const mode = [...(readOnly ? modes.readOnly : []), ...modes.asking].find((id) => offered.includes(id));
  if (!mode) {
    throw new Refusal(
      msg(
        '{title} was not started, as it has no mode in which it is known to ask before it acts. It offers {count, plural, =0 {none} other {only {modes}}}. Update it, or name such a mode as its "mode" in agents.json.',
        { title, count: offered.length, modes: atMost(offered.map(quote), 8) },
      ),
    );
  }
  const stuck = (why: string) =>
    new Refusal(
      msg("{title} was stopped, as it could not be put in its {mode} mode. Check its own settings. {why}", {
        title,
        mode: quote(mode),
        why,
      }),
    );
  try {
    if (!option) await agent.request(methods.agent.session.setMode, { sessionId, modeId: mode });
    else {
      const params = { sessionId, configId: option.id, value: mode };
      const now = modeOptionOf(await agent.request(methods.agent.session.setConfigOption, params))?.currentValue;
      if (now !== undefined && now !== mode) throw stuck(msg("It stayed in {mode}.", { mode: quote(now) }));
    }
  } catch (error) {
    throw error instanceof RequestError
      ? stuck(msg("It said: {words}", { words: excerpt(error.message, 200) }))
      : error;
  }
  return mode;
}
