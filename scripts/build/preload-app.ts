import type { Plugin } from "vite";

const APP = "/src/ui/app/mount.tsx";

/**
 * The entry script imports the app only once it has the language. With these links the browser fetches the app's
 * chunks at once, and still runs them later.
 */
export function preloadApp(): Plugin {
  return {
    name: "planvas:preload-app",
    apply: "build",
    transformIndexHtml: {
      order: "post",
      handler(page, { bundle = {} }) {
        const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
        const app = chunks.find(({ moduleIds }) => moduleIds.some((id) => id.endsWith(APP)));
        if (!app) throw new Error(`No chunk holds ${APP}.`);
        const needed = new Set([app]);
        for (const { imports } of needed)
          for (const chunk of chunks) if (imports.includes(chunk.fileName)) needed.add(chunk);
        return [...needed]
          .filter(({ fileName }) => !page.includes(fileName))
          .map(({ fileName }) => ({
            tag: "link",
            attrs: { rel: "modulepreload", crossorigin: true, href: `./${fileName}` },
            injectTo: "head",
          }));
      },
    },
  };
}
