/** Makes the id unique with a numeric suffix if needed, and adds the result to `taken`. */
export function claimId(wanted: string, taken: Set<string>): string {
  let id = wanted;
  for (let suffix = 2; taken.has(id); suffix++) id = `${wanted}-${suffix}`;
  taken.add(id);
  return id;
}

export function slug(name: string, otherwise: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]{1,24}/gu) ?? [otherwise];
  return words.slice(0, 6).join("-");
}

/** The id that a task file gives a task, such as "T025" or "7.1". Other ids mean nothing to a reader. */
export function taskIdOf({ id }: { id: string }): string | undefined {
  return /^(T\d+[a-z]?|\d+(\.\d+)*)$/.test(id) ? id : undefined;
}
