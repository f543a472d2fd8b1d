import { plan } from "../../src/testing/build-plan";
import { expect, test } from "./fixtures";

test("two workers share a run", async ({ cluster }) => {
  await Promise.all([cluster.addWorker("one", { slots: 1 }), cluster.addWorker("two", { slots: 1, allow: [] })]);
  expect(await cluster.user.runPlan(plan("a>c b>c")).ended).toMatchObject({ code: 0 });
  expect(cluster.model.order.toSorted()).toEqual(["a", "b", "c"]);
});
