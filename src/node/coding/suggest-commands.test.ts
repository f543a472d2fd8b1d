import { expect, test } from "vitest";
import { suggestCommands } from "./suggest-commands";

const manifest = (fields: object = {}) => ({
  "package.json": JSON.stringify({ scripts: { test: "vitest run" }, ...fields }),
});
const PLACEHOLDER = { scripts: { test: 'echo "Error: no test specified" && exit 1' } };

test.each<[string, Record<string, string>, string?, string?]>([
  ["npm", { ...manifest(), "package-lock.json": "" }, "npm test", "npm ci"],
  ["npm with no packages", manifest(), "npm test"],
  ["npm with no lock file", manifest({ devDependencies: { vitest: "4" } }), "npm test", "npm install"],
  ["npm's placeholder", manifest(PLACEHOLDER)],
  ["pnpm", { ...manifest(), "pnpm-lock.yaml": "" }, "pnpm test", "pnpm install --frozen-lockfile"],
  ["Yarn 1", { ...manifest(), "yarn.lock": "" }, "yarn test", "yarn install --frozen-lockfile"],
  ["Yarn 4", { ...manifest(), "yarn.lock": "", ".yarnrc.yml": "" }, "yarn test", "yarn install --immutable"],
  ["Bun", { ...manifest(), "bun.lock": "" }, "bun run test", "bun install --frozen-lockfile"],
  [
    "a named manager beside a stray lock file",
    { ...manifest({ packageManager: "npm@10" }), "yarn.lock": "", "package-lock.json": "" },
    "npm test",
    "npm ci",
  ],
  ["a manifest that names a command", manifest({ packageManager: "rm -rf ~@1" }), "npm test"],
  ["a broken manifest", { "package.json": "{", "go.mod": "" }, "go test ./..."],
  ["uv", { "uv.lock": 'name = "pytest"' }, "uv run pytest", "uv sync"],
  ["Poetry", { "poetry.lock": "", "pyproject.toml": "pytest = '8'" }, "poetry run pytest", "poetry install"],
  ["Python with no tests", { "pyproject.toml": "" }],
  ["Cargo", { "Cargo.toml": "" }, "cargo test"],
  ["make", { ...manifest(PLACEHOLDER), "package-lock.json": "", Makefile: "check: all\n" }, "make check", "npm ci"],
  ["a make variable", { Makefile: "test := 1\n" }],
])("suggests commands for %s", async (_, files, check?, setup?) => {
  const suggested = await suggestCommands({ names: Object.keys(files), read: async (name) => files[name] });
  expect(suggested).toEqual({ check, setup });
});
