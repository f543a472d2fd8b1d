/** The key, or the start of one, in what was given as `--plan`. That may also be a link to the plan in the editor. */
export function keyIn(given: string): string {
  return (/(?:#\/(?:plan|agent)\/|[#&](?:plan|agent)=)([\w-]+)/.exec(given)?.[1] ?? given.trim()).toLowerCase();
}
