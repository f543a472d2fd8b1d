/** The keys of the plans that the user has just approved in this tab, and that start once their editor is open. */
export const copiesToRun = new Set<string>();
