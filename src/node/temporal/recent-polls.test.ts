import { expect, test } from "vitest";
import { RecentPolls } from "./recent-polls";

test.each([0, -600, 600])("a worker is listed while it renews its poll, with the server's clock off by %i s", (off) => {
  const polls = new RecentPolls();
  const isListed = (polledAt, now) =>
    polls.filter([{ identity: "one", lastAccessTime: { seconds: { toNumber: () => polledAt + off } } }], now).length >
    0;
  isListed(1000, 1010);
  expect([isListed(1060, 1061), isListed(1060, 1120), isListed(1060, 1140)]).toEqual([true, true, false]);
});
