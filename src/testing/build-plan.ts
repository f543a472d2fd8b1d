import type { Plan, Subtask } from "../plan/schema";

/**
 * Draws a plan in one line: `a>b` means that b waits for a, and `a>b>c` is a chain.
 * Subtask `a` is named "Step a".
 */
export function plan(drawing: string, fields: Record<string, Partial<Subtask>> = {}): Plan {
  const dependencies = new Map<string, string[]>();
  for (const chain of drawing.split(/\s+/).filter(Boolean)) {
    const ids = chain.split(">");
    for (const [index, id] of ids.entries()) {
      dependencies.set(id, [...(dependencies.get(id) ?? []), ...ids.slice(Math.max(0, index - 1), index)]);
    }
  }
  const given = new Map(Object.entries(fields));
  return {
    id: "test-plan",
    name: "Test plan",
    description: "Reach the test goal",
    state: "TODO",
    subtasks: [...dependencies].map(([id, dependsOn]) => ({
      id,
      name: `Step ${id}`,
      dependsOn,
      state: "TODO",
      ...given.get(id),
    })),
  };
}

/** The reverse of `plan`: every dependency as `a>b`, sorted. */
export function arrows({ subtasks }: Pick<Plan, "subtasks">): string {
  return subtasks
    .flatMap(({ id, dependsOn }) => dependsOn.map((dependency) => `${dependency}>${id}`))
    .sort()
    .join(" ");
}

export function states({ subtasks }: Pick<Plan, "subtasks">): Record<string, string> {
  return Object.fromEntries(subtasks.map(({ id, state }) => [id, state]));
}

/** Layers of equal width, each subtask after the first layer with two dependencies in the layer before. */
export function layered(layers: number, width: number): Plan {
  const id = (layer: number, index: number) => `l${layer}n${index % width}`;
  const cells = Array.from({ length: layers * width }, (_, cell) => [Math.floor(cell / width), cell % width] as const);
  const drawn = cells.map(([layer, index]) =>
    layer === 0
      ? id(0, index)
      : `${id(layer - 1, index)}>${id(layer, index)} ${id(layer - 1, index + 1)}>${id(layer, index)}`,
  );
  return plan(drawn.join(" "));
}
