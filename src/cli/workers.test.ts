import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { plan } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { freePort } from "../testing/temporal/temporal-server";

freshForEachTest();

test("a mistake is named before Temporal's SDK is installed", async () => {
  const refusing = `127.0.0.1:${await freePort()}`;
  const mistakes = [
    [["run", "-", "--queue", "ours"], "--queue needs --temporal"],
    [["run", "-", "--temporal", "no address"], "--temporal needs an address"],
    [["run", "-", "--temporal", refusing, "--queue", "a/b"], "--queue needs a name"],
    [["run", "-", "--temporal", refusing], `Temporal does not answer at ${refusing} (nothing listens there)`],
    [["run", "-", "--temporal", new URL(model.url).host], "(something else listens there)"],
    [["worker", "--temporal", refusing], "This worker would have nothing to do"],
    [["worker", "--temporal", refusing, "--allow", "execute"], "Add --repo DIR"],
  ];
  for (const [args, message] of mistakes) {
    const { code, stderr } = await workspace.run(args, {}, JSON.stringify(plan("a")));
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(existsSync(workspace.home)).toBe(false);
});
