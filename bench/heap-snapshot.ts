interface HeapSnapshot {
  snapshot: { meta: { node_fields: string[]; node_types: [string[], ...unknown[]] } };
  nodes: number[];
}

/**
 * The megabytes in a V8 heap snapshot, with the nodes of type "code" apart. Those are bytecode, machine code and the
 * compiler's feedback, which grow as functions get hot and not with what the program keeps.
 */
export function sizesIn(json: string): { data: number; code: number } {
  const { snapshot, nodes }: HeapSnapshot = JSON.parse(json);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, size, code] = [fields.indexOf("type"), fields.indexOf("self_size"), types[0].indexOf("code")];
  const sizes = { data: 0, code: 0 };
  for (let node = 0; node < nodes.length; node += fields.length)
    sizes[nodes[node + type] === code ? "code" : "data"] += (nodes[node + size] ?? 0) / 2 ** 20;
  return sizes;
}
