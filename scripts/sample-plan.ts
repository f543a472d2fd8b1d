// The finished example, as a scripted model would give it, for the README's recording.
import { vectorDatabasesDraft } from "../src/ui/app/start/example-plans/vector-databases";

const { description = "", summary, assumptions, subtasks } = vectorDatabasesDraft();

export const SAMPLE_GOAL = description;

export const SAMPLE_REPLY = JSON.stringify({
  name: "Choose a vector database",
  subtasks: subtasks.map(({ outcome: _outcome, consumes: _consumes, ...planned }) => planned),
  summary,
  assumptions,
});

export const SAMPLE_OUTCOMES = Object.fromEntries(subtasks.map(({ name, outcome = "" }) => [name, outcome]));
