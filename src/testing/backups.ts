import type { Entry } from "../engine/journal/events";
import { replay } from "../engine/journal/history";
import { type RestorablePlan, readBackup } from "../library/read-backup";
import { type BackupSource, planBlob, writeBackup } from "../library/write-backup";

export interface TestPlan {
  name: string;
  inBin: boolean;
  history: readonly Entry[];
}

export function sourceOf(plan: TestPlan): BackupSource {
  return { ...plan, record: () => planBlob(plan, [plan.history]), state: async () => replay(plan.history) };
}

export async function backupText(...library: TestPlan[]): Promise<string> {
  const { files } = await writeBackup(library.map(sourceOf), "2030-01-01T00:00:00.000Z");
  return new Blob(files).text();
}

export async function readWholeBackup(content: BlobPart): Promise<{ plans: RestorablePlan[]; unreadable: string[] }> {
  const plans: RestorablePlan[] = [];
  const unreadable: string[] = [];
  for await (const plan of readBackup(new Blob([content]), unreadable)) plans.push(plan);
  return { plans, unreadable };
}
