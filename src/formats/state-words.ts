import { atMost, msg } from "../base/messages";
import { quote } from "../base/text";
import { normalizeKey, type State } from "../plan/schema";

const WORDS: Record<State, string> = {
  TODO: "todo pending open new backlog notstarted unstarted planned ready selectedfordevelopment triage blocked deferred onhold waiting pinned reopened no false 0 0% 待办 未开始",
  IN_PROGRESS: "inprogress wip doing started active ongoing review inreview codereview testing hooked 进行中",
  DONE: "done completed complete closed finished resolved fixed shipped yes true x ✓ ✔ ✅ 100% 完成 已完成",
  ABANDONED: "abandoned cancelled canceled dropped skipped wontdo wontfix rejected duplicate obsolete removed 已取消",
};

const STATES = new Map(
  (Object.keys(WORDS) as State[]).flatMap((state) => WORDS[state].split(" ").map((word) => [word, state] as const)),
);

/** Maps another tool's status word, in any spelling, to a state. Undefined if the word is unknown. */
export function stateOf(word: string): State | undefined {
  const plain = normalizeKey(word.normalize("NFKC")).replace(/['’]/g, "");
  // As in "✅ Done", "[x]" and "Done."
  return (
    STATES.get(plain) ?? STATES.get(plain.replace(/[^\p{L}\p{N}%]/gu, "")) ?? STATES.get(plain.replace("\ufe0f", ""))
  );
}

/** Reads the states of one file, and remembers the words that it did not know. */
export class StateReader {
  private readonly unknown = new Set<string>();

  read(word: string): State {
    const state = stateOf(word);
    if (!state && word) this.unknown.add(word);
    return state ?? "TODO";
  }

  get leftOut(): string[] {
    if (this.unknown.size === 0) return [];
    return [
      msg("States that Planvas does not know, which count as to do: {states}.", {
        states: atMost([...this.unknown].map(quote), 6),
      }),
    ];
  }
}
