import { randomUUID } from "node:crypto";
import { Git } from "./git";

const REF = "refs/planvas/clone-id";

/** The same for one clone wherever it is mounted, and different for every other, as git does not copy this ref. */
export async function cloneId(root: string): Promise<string> {
  const git = new Git(root);
  const known = (await git.attempt(["rev-parse", "--verify", "--quiet", REF])).stdout.trim();
  if (known) return known;
  const blob = await git.line(["hash-object", "-w", "--stdin"], { input: randomUUID() });
  // The empty old value makes this fail if another process was first.
  await git.attempt(["update-ref", REF, blob, ""]);
  return git.line(["rev-parse", "--verify", REF]);
}
