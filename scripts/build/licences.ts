import { readdirSync, readFileSync } from "node:fs";
import type { Plugin } from "vite";

export const LICENCES = "third-party-licenses.md";

/** Vite lists only what the page's own scripts import. These come in through the styles, or inside another package. */
const UNLISTED = ["@dagrejs/graphlib", "@fontsource-variable/inter", "tailwindcss"];

const foldersInWorkers = new Set<string>();

/** Notes the packages in a worker, which Vite builds apart from the page. */
export function workerLicences(): Plugin {
  return {
    name: "planvas:worker-licences",
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const folder = /^[^\0]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll("\\", "/"))?.[0];
        if (folder) foldersInWorkers.add(folder);
      }
    },
  };
}

/** Completes the notices that `build.license` writes for the page. */
export function unlistedLicences(): Plugin {
  return {
    name: "planvas:unlisted-licences",
    applyToEnvironment: ({ name }) => name === "client",
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        const notices = bundle[LICENCES];
        if (notices?.type !== "asset") return this.error(`The build has no ${LICENCES} to complete.`);
        const folders = [...UNLISTED.map((name) => `node_modules/${name}`), ...[...foldersInWorkers].sort()];
        const listed = String(notices.source);
        const missing = folders.map(noticeOf).filter(({ heading }) => !listed.includes(heading));
        notices.source += missing.map(({ heading, text }) => `\n${heading}\n\n${text}\n`).join("");
      },
    },
  };
}

function noticeOf(folder: string): { heading: string; text: string } {
  const read = (file: string) => readFileSync(`${folder}/${file}`, "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|third_party_notices)/i.test(file));
  return { heading: `## ${name} - ${version} (${license})`, text: files.map(read).join("\n\n") };
}
