import { createContext, useContext } from "react";
import type { Target } from "../../../../engine/journal/events";
import type { CodeChange } from "../../../../plan/code-change";

export interface ShownDiff {
  target: Target;
  change: CodeChange;
  /** There is an agent that could act on a comment. */
  takesComments: boolean;
}

export const ShownDiffContext = createContext<ShownDiff | undefined>(undefined);

export function useShownDiff(): ShownDiff {
  const shown = useContext(ShownDiffContext);
  if (!shown) throw new Error("No diff is open.");
  return shown;
}
