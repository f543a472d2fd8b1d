export const LIBRARY_ROUTES = {
  /** The page's socket. */
  page: "/api/library",
  /** Streams the plan in `?key=` as a part of a backup. */
  backup: "/api/library/backup",
  /** The socket of a standby process. Its closing tells that process that the port is free. */
  guest: "/api/agent-plans/guest",
  /** Describes the leader, which is the process that holds the port. */
  holder: "/api/agent-plans/holder",
  /** Asks the open pages to show the agent's plan in `?key=`. */
  show: "/api/agent-plans/show",
} as const;

/** The longest that a page waits between attempts to reconnect. */
export const RETRY_MS = 600;
