import { atMost, msg } from "../base/messages";
import { excerpt } from "../base/text";
import type { Format, Item } from "./format";
import { Fields, fieldOf, otherFields } from "./json-fields";
import { nest } from "./nest";
import { StateReader } from "./state-words";

const READ = "id title description design notes acceptance_criteria status close_reason dependencies parent _type";

/** The export of the Beads issue tracker, one issue a line, or the list that `bd list --json` prints. */
export const beads: Format = {
  name: "beads",
  title: "Beads",
  recognises: ({ json }) => [json].flat().some(isIssue),
  read(source) {
    const records = Array.isArray(source.json) ? Fields.list(source, source.json, []) : [new Fields(source)];
    const isWork = (record: Fields) =>
      record.text("status") !== "tombstone" && /^(?:issue)?$/.test(record.text("_type"));
    const issues = records.filter(isWork);
    const skipped = new Set(records.filter((record) => !isWork(record)).map((record) => record.text("id")));

    const states = new StateReader();
    const read = issues.map((issue) => ({ item: itemOf(issue, states), links: linksOf(issue) }));
    const byId = new Map(read.toReversed().map(({ item }) => [item.id, item]));
    const parents = new Map<Item, Item>();
    const otherLinks: string[] = [];
    for (const { item, links } of read) {
      const live = links.filter(({ target }) => !skipped.has(target));
      item.dependsOn = live.filter(({ type }) => type === "blocks").map(({ target }) => target);
      for (const { type, target } of live) {
        const parent = type === "parent-child" ? byId.get(target) : undefined;
        if (parent && (parents.get(item) ?? parent) === parent) parents.set(item, parent);
        else if (type !== "blocks") otherLinks.push(excerpt(type, 40));
      }
    }

    const list = read.map(({ item }) => item);
    const { items, leftOut } = nest(list, parents);
    const notWork = records.length - issues.length;
    return {
      items,
      leftOut: [
        ...(notWork > 0
          ? [
              msg("{count, plural, one {# entry} other {# entries}} for deleted issues or other records.", {
                count: notWork,
              }),
            ]
          : []),
        ...(otherLinks.length > 0
          ? [
              msg("{count, plural, one {# link} other {# links}} other than “blocks”: {kinds}.", {
                count: otherLinks.length,
                kinds: atMost([...new Set(otherLinks)], 6),
              }),
            ]
          : []),
        ...leftOut,
        ...otherFields(issues, READ),
        ...states.leftOut,
      ],
    };
  },
};

function isIssue(value: unknown): boolean {
  const has = (name: string) => fieldOf(value, name) !== undefined;
  if (!has("id") || !has("title")) return false;
  const [id, links] = [fieldOf(value, "id"), [fieldOf(value, "dependencies")].flat()];
  return (
    has("issue_type") ||
    links.some((link) => fieldOf(link, "depends_on_id") !== undefined) ||
    (typeof fieldOf(value, "priority") === "number" && typeof id === "string" && id.includes("-"))
  );
}

function itemOf(issue: Fields, states: StateReader): Item {
  const state = states.read(issue.text("status"));
  const labelled = (label: string) => issue.text(label) && `${label}: ${issue.text(label)}`;
  return {
    id: issue.required("id"),
    name: issue.required("title"),
    description: [issue.text("description"), labelled("Design"), labelled("Notes")].filter(Boolean).join("\n\n"),
    expectedOutcome: issue.text("acceptance_criteria"),
    state,
    outcome: state === "DONE" ? issue.text("close_reason") : undefined,
  };
}

/** The export lists links. `bd show --json` lists the linked issues themselves, and has a separate `parent` field. */
function linksOf(issue: Fields): { type: string; target: string }[] {
  return [
    ...issue.objects("dependencies").map((link) => ({
      type: (link.text("type") || link.text("dependency_type") || "blocks").toLowerCase(),
      target: link.text("id") && link.get("title") ? link.text("id") : link.required("depends_on_id"),
    })),
    ...issue.texts("parent").map((target) => ({ type: "parent-child", target })),
  ];
}
