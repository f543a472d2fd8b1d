import { create } from "zustand";

/** The repository that the next plan works on, as chosen beside the goal. It grants nothing: a run still asks. */
export interface ChosenRepository {
  /** The absolute path of its top folder. */
  repository: string;
  /** An agent that is installed, if there is one. */
  agent?: string;
  check?: string;
  setup?: string;
}

export const useChosenRepository = create<{ chosen?: ChosenRepository }>(() => ({}));

export function chosenRepository(): ChosenRepository | undefined {
  return useChosenRepository.getState().chosen;
}
