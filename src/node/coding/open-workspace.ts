import type { Workspace } from "../../engine/executors/coding/workspace";
import { LocalAgents } from "../agents/local-agents";
import { openRepository } from "../git/open-repository";
import type { Home } from "../home";
import { FileStore } from "../library/file-store";
import { readTaskFile } from "./task-file";
import { Transcripts } from "./transcripts";

export interface OpenWorkspace extends Workspace {
  repository: Awaited<ReturnType<typeof openRepository>>;
  /** Call it once the runner has settled. It never rejects. */
  close(): Promise<void>;
}

/** This machine's git, agents and transcripts, for work in the repository that holds `folder`. */
export async function openWorkspace(folder: string, home: Home): Promise<OpenWorkspace> {
  const transcripts = new Transcripts(home);
  const repository = await openRepository(folder, home);
  return {
    repository,
    agents: new LocalAgents(home, repository.root),
    record: (name, update) => transcripts.record(name, update),
    readTaskFile: (path) => readTaskFile(repository.root, path),
    async close() {
      transcripts.flush();
      // What cannot be tidied now is tried again after the next run.
      await transcripts.tidy(() => codingIdsIn(new FileStore(home))).catch(() => {});
    },
  };
}

function codingIdsIn(store: FileStore): Promise<string[]> {
  return store.codingIds().finally(() => store.close());
}
