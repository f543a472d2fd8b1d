import * as z from "zod";
import { tryParseJson } from "../../base/try-parse-json";
import type { SuggestedCommands } from "../../protocol/coding-setup";

/** The top folder of a commit. A file that is not committed does not count, since no worktree will have it. */
export interface TopFiles {
  names: readonly string[];
  read(name: string): Promise<string | undefined>;
}

type Suggester = (files: TopFiles) => Promise<SuggestedCommands | undefined>;

const entries = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({
  scripts: entries,
  dependencies: entries,
  devDependencies: entries,
  workspaces: z.unknown().optional(),
  packageManager: z.string().catch(""),
});

const PACKAGE_MANAGERS = [
  { name: "pnpm", locks: ["pnpm-lock.yaml"], install: "pnpm install --frozen-lockfile", check: "pnpm test" },
  { name: "yarn", locks: ["yarn.lock"], install: "yarn install --frozen-lockfile", check: "yarn test" },
  // `bun test` would start Bun's own runner, and not the script.
  { name: "bun", locks: ["bun.lock", "bun.lockb"], install: "bun install --frozen-lockfile", check: "bun run test" },
  { name: "npm", locks: ["package-lock.json", "npm-shrinkwrap.json"], install: "npm ci", check: "npm test" },
];

const javaScript: Suggester = async ({ names, read }) => {
  const manifest = manifestSchema.safeParse(tryParseJson((await read("package.json")) ?? "")).data;
  if (!manifest) return undefined;
  const { scripts, dependencies, devDependencies, workspaces, packageManager } = manifest;
  const isLocked = ({ locks }: { locks: string[] }) => locks.some((lock) => names.includes(lock));
  const manager =
    PACKAGE_MANAGERS.find(({ name }) => packageManager.startsWith(`${name}@`)) ?? PACKAGE_MANAGERS.find(isLocked);
  const hasTests =
    typeof scripts.test === "string" && scripts.test !== "" && !scripts.test.includes("no test specified");
  const check = hasTests ? (manager?.check ?? "npm test") : undefined;
  if (manager && isLocked(manager)) {
    const isModernYarn = manager.name === "yarn" && names.includes(".yarnrc.yml");
    return { check, setup: isModernYarn ? "yarn install --immutable" : manager.install };
  }
  const hasPackages = workspaces !== undefined || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  return { check, setup: hasPackages ? `${manager?.name ?? "npm"} install` : undefined };
};

const python: Suggester = async ({ names, read }) => {
  const lists = await Promise.all(["pyproject.toml", "uv.lock", "requirements.txt", "setup.cfg"].map(read));
  const usesPytest =
    names.includes("pytest.ini") || names.includes("conftest.py") || lists.some((text) => text?.includes("pytest"));
  const through = (runner: string, setup?: string) => ({ setup, check: usesPytest ? `${runner} pytest` : undefined });
  if (names.includes("uv.lock")) return through("uv run", "uv sync");
  if (names.includes("poetry.lock")) return through("poetry run", "poetry install");
  // No setup, since pip would install into whichever environment is active.
  return through("python3 -m");
};

function withFile(name: RegExp, commands: SuggestedCommands): Suggester {
  return async ({ names }) => (names.some((one) => name.test(one)) ? commands : undefined);
}

function withTarget(name: RegExp, program: string): Suggester {
  return async ({ names, read }) => {
    const file = names.find((one) => name.test(one));
    const text = (file && (await read(file))) ?? "";
    const target = ["test", "check"].find((one) => new RegExp(`^${one}[ \\t]*:(?!:?=)`, "m").test(text));
    return target ? { check: `${program} ${target}` } : undefined;
  };
}

const SUGGESTERS: Suggester[] = [
  javaScript,
  python,
  withFile(/^Cargo\.toml$/, { check: "cargo test" }),
  withFile(/^go\.mod$/, { check: "go test ./..." }),
  withFile(/^deno\.jsonc?$/, { check: "deno test" }),
  withFile(/^gradlew$/, { check: "./gradlew test" }),
  withFile(/^mvnw$/, { check: "./mvnw test" }),
  withFile(/^pom\.xml$/, { check: "mvn test" }),
  withFile(/\.(slnx?|csproj)$/, { check: "dotnet test" }),
  withFile(/^mix\.exs$/, { check: "mix test", setup: "mix deps.get" }),
  withFile(/^\.rspec$/, { check: "bundle exec rspec", setup: "bundle install" }),
  withFile(/^Package\.swift$/, { check: "swift test" }),
  withTarget(/^(GNUm|M|m)akefile$/, "make"),
  withTarget(/^[Jj]ustfile$/, "just"),
];

/** Guesses from a project's files. Every suggestion is a fixed text: none is copied from a file. */
export async function suggestCommands({ names, read }: TopFiles): Promise<SuggestedCommands> {
  const files = { names, read: async (name: string) => (names.includes(name) ? read(name) : undefined) };
  const all = await Promise.all(SUGGESTERS.map((suggest) => suggest(files)));
  const tested = all.find((one) => one?.check);
  return { check: tested?.check, setup: tested?.setup ?? all.find((one) => one?.setup)?.setup };
}
