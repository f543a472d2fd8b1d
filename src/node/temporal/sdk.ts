import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import manifest from "../../../temporal-sdk/package.json" with { type: "json" };
import { english } from "../../base/format-message";
import { hashOf } from "../../engine/journal/fingerprint";
import { makePrivateFolder } from "../files";
import type { Home } from "../home";
import { npmInstall } from "../npm-install";
import type { Grpc, Packages } from "./sdk-types";

/** Temporal's SDK, in a folder of PLANVAS_HOME. */
export class Sdk {
  readonly folder: string;
  private readonly require: NodeJS.Require;

  constructor(private readonly home: Pick<Home, "path">) {
    this.folder = join(home.path, `temporal-sdk-${hashOf(JSON.stringify(manifest.dependencies), 8)}`);
    this.require = createRequire(resolve(this.folder, "package.json"));
  }

  get isInstalled(): boolean {
    return existsSync(this.folder);
  }

  async install(signal: AbortSignal): Promise<void> {
    const { default: lock } = await import("../../../temporal-sdk/package-lock.json");
    await makePrivateFolder(this.home.path);
    const project = {
      title: english("Temporal's SDK"),
      files: { "package.json": manifest, "package-lock.json": lock },
      unsupported: english("Temporal's SDK has no build for this system."),
      progress: "unpacked",
    } as const;
    await npmInstall(this.folder, project, signal, () => {});
  }

  load<Name extends keyof Packages>(name: Name): Packages[Name] {
    return this.require(`@temporalio/${name}`);
  }

  /** The library under the SDK's client. */
  loadGrpc(): Grpc {
    return this.require("@grpc/grpc-js");
  }
}
