const WRAPPED = /^\s*(`{3,})(?:markdown|md)[ \t]*\r?\n([\s\S]*)\n\1\s*$/i;

/** Some models put their whole reply in a Markdown fence, which the reader would get as one block of code. */
export function unwrappedReply(reply: string): string {
  const [, fence, inside] = WRAPPED.exec(reply) ?? [];
  if (!fence || !inside) return reply;
  // If the next fence names no language, it ends the first block, and the reply only begins and ends with code.
  const next = inside.split("\n").find((line) => line.startsWith(fence));
  return next?.trim() === fence ? reply : inside.trimEnd();
}
