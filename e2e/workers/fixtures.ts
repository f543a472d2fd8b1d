import { test as base, expect } from "@playwright/test";
import { RealCluster } from "../../src/testing/temporal/real-cluster";

export { expect };

/** These start no browser. For the page, give them to the `extend` of the `test` in ../fixtures. */
export const clusterFixtures = {
  /** Set it with `test.use({ server: { persistent: true } })`. */
  server: [{}, { option: true }],

  async cluster({ server }, use, test) {
    const cluster = await RealCluster.start(server);
    await use(cluster);
    if (test.status !== test.expectedStatus) console.error(cluster.printed);
    await cluster.close();
  },
};

export const test = base.extend(clusterFixtures);
