import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Edit } from "../../plan/edits";
import { useEditor } from "./editor";

const PAUSE_MS = 700;

/**
 * Keeps what is typed in a field local, and makes it an edit on a pause, on blur, before any command
 * and when the field or the page goes away. One spell in a field is one step to undo.
 */
export function useTyping(saved: string, edit: (text: string) => Edit) {
  const editor = useEditor();
  const [draft, setDraft] = useState<string>();
  const spell = useRef<{ uncommitted?: Edit; stored?: Promise<boolean>; timer?: number }>({});

  const commit = () => {
    const { current } = spell;
    clearTimeout(current.timer);
    if (current.uncommitted) current.stored = editor.edit(current.uncommitted, current);
    current.uncommitted = undefined;
  };
  const commitNow = useEffectEvent(commit);
  useEffect(() => {
    const listener = () => commitNow();
    editor.typing.add(listener);
    return () => {
      editor.typing.delete(listener);
      listener();
    };
  }, [editor]);

  return {
    draft,
    value: draft ?? saved,
    onChange({ target: { value } }: { target: { value: string } }) {
      setDraft(value);
      editor.typedAt = Date.now();
      clearTimeout(spell.current.timer);
      spell.current.uncommitted = edit(value);
      spell.current.timer = window.setTimeout(commit, PAUSE_MS);
    },
    async onBlur() {
      commit();
      const { stored } = spell.current;
      spell.current = {};
      // Text that could not be stored stays in the field.
      if (await stored) setDraft((latest) => (latest === draft ? undefined : latest));
    },
  };
}
