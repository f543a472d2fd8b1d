import { useEffect } from "react";
import { planStore } from "../../../browser/library";
import { useEditor, useView } from "../../editor/editor";

/** Tells the library that the user has seen how the open plan's run ended. A hidden tab does not count. */
export function useMarkSeen(): void {
  const { key } = useEditor();
  const endedAt = useView(({ state: { run } }) => (run?.phase === "ended" ? run.endedAt : undefined));
  useEffect(() => {
    if (!endedAt) return;
    // After a failure the plan is only listed as new for longer.
    const markSeen = () => void (document.hidden || planStore.markSeen(key).catch(() => {}));
    markSeen();
    document.addEventListener("visibilitychange", markSeen);
    return () => document.removeEventListener("visibilitychange", markSeen);
  }, [key, endedAt]);
}
