import fc from "fast-check";
import { expect, test } from "vitest";
import { rowsIn } from "../../../formats/rows/rows";
import { revisePlan, reviseSubtask } from "../../../plan/edits";
import { planAsInFile } from "../../../sharing/plan-file";
import { companyIn, rowsPlan } from "../../../testing/rows";
import { TestEditor } from "../../../testing/test-editor";
import { replay } from "../../journal/history";
import { itemsIn } from "../../journal/items/items";
import { isRunning } from "../../journal/state";
import { endRun, pauseRun, reopenItem } from "../../scheduler/actions";
import { toFilePlan } from "../../status/answer";
import { itemListOf } from "../../status/item-list";

const SLOTS = 3;
const small = fc.nat(5);
const move = fc.oneof(
  { weight: 5, arbitrary: fc.record({ act: fc.constant("wait"), value: small }) },
  fc.record({
    act: fc.constantFrom("stop", "pause", "kill", "reword", "change a row", "retry", "break"),
    value: small,
  }),
);

test("whatever happens in mid-run, each row ends with its own current result, and none is paid for twice", async () => {
  const check = async (moves) => {
    const sheet = ["c0", "c1", "c2", "c3", "c4", "c5"];
    const withSheet = () => ({ attachedDocuments: [{ name: "companies.csv", text: `Company\n${sheet.join("\n")}` }] });
    let wording = 0;
    let broken = "";
    const paidTwice = [];
    let editor: TestEditor;
    const reply = (request) => {
      const company = companyIn(request);
      const size = `${company} ${/Wording \d/.exec(request.prompt)[0]}`;
      const results = [...itemsIn(editor.live.state, "each").records.values()];
      if (results.some(({ cells }) => cells?.[0] === size)) paidTwice.push(size);
      return { text: company === broken ? "{}" : JSON.stringify({ Size: size }), ms: 100 * (1 + (company.at(-1) % 3)) };
    };
    const open = async (plan) => {
      editor = await TestEditor.open(plan, { slots: SLOTS });
      editor.model.on("item", reply).on("*", { ms: 250 });
    };
    const acts = {
      wait: (value) => editor.clock.advance(70 * value),
      stop: () => endRun(editor.live, "stopped"),
      pause: () => pauseRun(editor.live),
      async kill() {
        const file = JSON.parse(JSON.stringify(planAsInFile(toFilePlan(editor.live.state))));
        const before = itemListOf(editor.plan, editor.subtask("each")).items.map(
          ({ key }) => itemsIn(editor.live.state, "each").records.get(key)?.cells,
        );
        await open(file);
        const { items } = itemListOf(editor.plan, editor.subtask("each"));
        expect(items.map(({ key }) => itemsIn(editor.live.state, "each").records.get(key)?.cells)).toEqual(before);
      },
      reword(value) {
        wording = value % 2;
        return editor.edit(reviseSubtask("each", { description: `Wording ${wording}` }));
      },
      "change a row"(value) {
        sheet[value] = `c${(value * 7 + moves.length) % 9}`;
        return editor.edit(revisePlan(withSheet()));
      },
      retry: (value) =>
        reopenItem(editor.live, "each", itemListOf(editor.plan, editor.subtask("each")).items[value].key),
      break(value) {
        broken = `c${value}`;
      },
    };

    await open({ ...rowsPlan(0, "each>end a>b>end", { description: "Wording 0" }), ...withSheet() });
    for (const { act, value } of moves) {
      await editor.approve();
      if (!isRunning(editor.live.state)) await editor.start();
      await acts[act](value);
      await editor.clock.advance();
      expect(editor.model.mostAtOnce).toBeLessThanOrEqual(SLOTS);
    }
    broken = "";
    await endRun(editor.live, "stopped");
    expect(await editor.approveAndRun()).toEqual({ why: "finished" });
    expect(rowsIn("", editor.subtask("each").outcome).rows).toEqual(
      sheet.map((one) => [one, `${one} Wording ${wording}`]),
    );
    expect(paidTwice).toEqual([]);
    expect(toFilePlan(replay(await editor.live.entries()))).toEqual(toFilePlan(editor.live.state));
  };
  await fc.assert(fc.asyncProperty(fc.array(move, { maxLength: 14, size: "max" }), check), { seed: 1, numRuns: 30 });
});
