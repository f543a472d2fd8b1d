import type { Plugin } from "vite";

/**
 * Makes tests load the libraries' builds that ship. Under "development", the Markdown parser asserts and logs each step.
 * Vitest adds that condition to any that the configuration lists, so the list is replaced afterwards.
 */
export function shippedBuildsInTests(): Plugin {
  return {
    name: "shipped-builds-in-tests",
    apply: () => Boolean(process.env.VITEST),
    configEnvironment(name, config) {
      if (name === "ssr") config.resolve = { ...config.resolve, conditions: ["node", "production"] };
    },
  };
}
