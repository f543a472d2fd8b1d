/** The variables that Planvas reads its own keys from. */
const KEYS = ["OPENAI_API_KEY", "TAVILY_API_KEY", "BRAVE_API_KEY"];

/** Git sets these for hooks and aliases. Inherited, they would point a command in a worktree at the user's checkout. */
const GIT_LOCATION =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|NAMESPACE|PREFIX|CONFIG|CONFIG_PARAMETERS)$/;

/**
 * The environment of an agent or a command: the user's, without Planvas's settings and keys. `logins` names the
 * variables that an agent logs in with, as OPENAI_API_KEY may be both Planvas's key and the agent's.
 */
export function childEnvironment(logins: readonly string[] = [], from = process.env): NodeJS.ProcessEnv {
  const isWithheld = (name: string) =>
    /^(PLANVAS_|TEMPORAL_(API_KEY|TLS_CLIENT_KEY|GRPC_META|CODEC_AUTH))/.test(name) ||
    GIT_LOCATION.test(name) ||
    (KEYS.includes(name) && !logins.includes(name));
  // Windows ignores the case of a name.
  return Object.fromEntries(Object.entries(from).filter(([name]) => !isWithheld(name.toUpperCase())));
}
