import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { byUser, type Edit, setSubtaskOp } from "./edits";
import type { Op } from "./ops";
import type { Subtask } from "./schema";

function setInputs(entries: [string, string][]): Op {
  return { type: "set-plan", fields: { inputs: entries.length > 0 ? Object.fromEntries(entries) : null } };
}

function consumptionOps(name: string, { id, consumes = [] }: Subtask, given: boolean): Op[] {
  if (consumes.includes(name) === given) return [];
  const next = given ? [...consumes, name] : consumes.filter((other) => other !== name);
  return [setSubtaskOp(id, { consumes: next.length > 0 ? next : null })];
}

/** The input is given to the subtasks with no dependencies, unless some subtask already consumes that name. */
export function addInput(name: string): Edit {
  return ({ inputs = {}, subtasks }) => {
    if (Object.hasOwn(inputs, name))
      throw new Refusal(msg("There is already an input named {name}.", { name: quote(name) }));
    if (name.includes("="))
      throw new Refusal(msg("An input's name cannot have “=” in it, which ends the name in --input."));
    if (subtasks.some(({ produces }) => produces?.includes(name)))
      throw new Refusal(msg("A subtask already produces {name}. Give the input another name.", { name: quote(name) }));
    const wanted = subtasks.some(({ consumes }) => consumes?.includes(name));
    return byUser(msg("Add the input {name}", { name: quote(name) }), [
      setInputs([...Object.entries(inputs), [name, ""]]),
      ...subtasks.flatMap((subtask) =>
        wanted || subtask.dependsOn.length > 0 ? [] : consumptionOps(name, subtask, true),
      ),
    ]);
  };
}

export function reviseInput(name: string, text: string): Edit {
  return ({ inputs = {} }) =>
    byUser(msg("Edit the input {name}", { name: quote(name) }), [setInputs([...Object.entries(inputs), [name, text]])]);
}

export function removeInput(name: string): Edit {
  return ({ inputs = {}, subtasks }) =>
    byUser(msg("Remove the input {name}", { name: quote(name) }), [
      setInputs(Object.entries(inputs).filter(([other]) => other !== name)),
      ...subtasks.flatMap((subtask) => consumptionOps(name, subtask, false)),
    ]);
}

export function setInputConsumer(name: string, id: string, given: boolean): Edit {
  return ({ subtasks }) =>
    byUser(
      msg("Change who is given {name}", { name: quote(name) }),
      subtasks.flatMap((subtask) => (subtask.id === id ? consumptionOps(name, subtask, given) : [])),
    );
}
