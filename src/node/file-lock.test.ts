import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withFileLock } from "./file-lock";
import { makePrivateFolder } from "./files";
import { Home } from "./home";

test("a home that cannot be used is refused at once, naming the folder and the variable", async () => {
  const folder = mkdtempSync(join(tmpdir(), "planvas-"));
  writeFileSync(join(folder, "file"), "");
  vi.stubEnv("PLANVAS_HOME", join(folder, "file", "home"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const home = new Home();
  const advice = `Planvas keeps its data in ${home.path}. Make that a folder you can write to, or set PLANVAS_HOME`;
  await expect(withFileLock(join(home.path, "token"), async () => {})).rejects.toThrow(advice);
  await expect(makePrivateFolder(home.path)).rejects.toThrow(advice);
  await expect(home.token()).rejects.toThrow(advice);
  await expect(makePrivateFolder(join(folder, "file", "home-2"))).rejects.not.toThrow("PLANVAS_HOME");
});
