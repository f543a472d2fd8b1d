import fc from "fast-check";
import { expect, test } from "vitest";
import { offeredTools } from "./offered-tools";

function offered(servers: Record<string, string[]>) {
  return offeredTools(
    Object.entries(servers).map(([name, names]) => ({
      id: name,
      name,
      status: { state: "ready", tools: names.map((tool) => ({ name: tool, claims: ["only reads"] })) },
      call: async (tool) => ({ text: `${name}/${tool}` }),
    })),
  );
}
const names = (servers) => offered(servers).map(({ name }) => name);

test("a tool keeps its name, unless another has it too", async () => {
  const servers = { files: ["read", "list.all"], "my notes": ["read"] };
  expect(names(servers)).toEqual(["files__read", "list.all", "my_notes__read"]);
  expect(await offered(servers)[2].call({})).toEqual({ text: "my notes/read" });
});

test("a calculator keeps its name, and so replaces the built-in one", () => {
  expect(names({ maths: ["calculator"] })).toEqual(["calculator"]);
});

test("none can pose as one of Planvas's own, or as another server's", () => {
  expect(names({ x: ["web_search", "Web.Fetch", "search_documents"] })).toEqual([
    "x__web_search",
    "x__Web.Fetch",
    "x__search_documents",
  ]);
  expect(names({ x: ["files__read"], files: ["read"] })).toEqual(["x__files__read", "read"]);
});

test("names are distinct, and no claim makes a tool harmless", () => {
  const server = fc.constantFrom("a", "a b", "a_b", "a__b", "web", "web_");
  const tools = fc.uniqueArray(fc.constantFrom("c", "b__c", "a__c", "a_b__c", "a_b__c_2", "search", "web_search"));
  fc.assert(
    fc.property(fc.dictionary(server, tools), (servers) => {
      const all = ["web_search", ...names(servers)];
      expect(new Set(all).size).toBe(1 + Object.values(servers).flat().length);
      expect(offered(servers).filter(({ harmless }) => harmless)).toEqual([]);
    }),
    { seed: 7 },
  );
});
