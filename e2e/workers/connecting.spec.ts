import { readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { probe, readAddress } from "../../src/node/temporal/address";
import { plan } from "../../src/testing/build-plan";
import { freePort } from "../../src/testing/temporal/temporal-server";
import { expect, test } from "./fixtures";
import { exits, secondsFor } from "./helpers";
import { cloud, listen } from "./proxies";

const ADDRESSES = {
  refuses: async () => `127.0.0.1:${await freePort()}`,
  "accepts and stays silent": async () => (await listen(createServer((socket) => socket.resume()))).address,
};

for (const [fault, addressThat] of Object.entries(ADDRESSES)) {
  test(`an address that ${fault} is an error within ten seconds, with or without the SDK`, async ({ cluster }) => {
    const machine = cluster.addMachine(await addressThat());
    const commands = [() => machine.runPlan(plan("a")), () => machine.launch(["worker"], cluster.model.env)];
    for (const hasSdk of [true, false]) {
      if (!hasSdk) rmSync(machine.home, { recursive: true });
      for (const start of commands) {
        const program = start();
        expect(await secondsFor(() => program.ended)).toBeLessThan(10);
        expect(await exits(program, 2)).toMatch(/^planvas: Temporal does not answer at 127.0.0.1:\d+ \(no[ t]/);
      }
    }
    expect(readdirSync(machine.dir)).not.toContain("home");
  });
}

test.describe("behind TLS", () => {
  test.use({ server: { namespace: "team" } });

  async function setUp(cluster) {
    const proxy = await cloud(cluster.temporal, cluster.user.dir, ["key-of-the-user", "key-of-the-worker"]);
    const envOf = (who) => ({
      TEMPORAL_NAMESPACE: "team",
      TEMPORAL_API_KEY: `key-of-the-${who}`,
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: proxy.authority,
    });
    return { proxy, envOf, user: cluster.addMachine(proxy.address) };
  }

  test("the namespace, the authority and the API key come from TEMPORAL_*", async ({ cluster }) => {
    const { proxy, envOf, user } = await setUp(cluster);
    const args = ["--queue", "ours"];
    await cluster.addWorker("one", { machine: cluster.addMachine(proxy.address), env: envOf("worker"), args });
    await exits(user.runPlan(plan("a>b"), args, envOf("user")));
    const keysOn = (method) => [
      ...new Set(proxy.requests.filter((one) => one.method === method).map((one) => one.authorization)),
    ];
    expect(keysOn("StartWorkflowExecution")).toEqual(["Bearer key-of-the-user"]);
    for (const method of ["PollActivityTaskQueue", "RecordActivityTaskHeartbeat", "RespondActivityTaskCompleted"])
      expect(keysOn(method)).toEqual(["Bearer key-of-the-worker"]);
    // Temporal Cloud routes a request by this header.
    expect(
      proxy.requests.filter(({ method, namespace }) => namespace !== "team" && method !== "GetSystemInfo"),
    ).toEqual([]);
    await expect.poll(() => cluster.temporal.workflows()).toHaveLength(2);
  });

  test("the check before the SDK is installed lets Temporal through, with and without TLS", async ({ cluster }) => {
    const { proxy } = await setUp(cluster);
    for (const { address } of [proxy, cluster.temporal]) await probe(readAddress(address), AbortSignal.timeout(5000));
  });

  test("a wrong setting is named", async ({ cluster }) => {
    const { envOf, user } = await setUp(cluster);
    const failure = (wrong, machine = user) => exits(machine.runPlan(plan("a"), [], { ...envOf("user"), ...wrong }), 2);
    expect(await failure({ TEMPORAL_API_KEY: "wrong" })).toContain("refused access to the namespace team");
    expect(await failure({ TEMPORAL_NAMESPACE: "other" })).toContain("has no namespace other");
    expect(await failure({ TEMPORAL_TLS_SERVER_CA_CERT_PATH: undefined })).toContain("No secure connection");
    expect(await failure({ TEMPORAL_TLS_SERVER_CA_CERT_PATH: "missing.pem" })).toMatch(/Cannot read .*missing.pem/);
    expect(await failure({}, cluster.user)).toContain("it does not use TLS");
  });

  test("a worker whose key is revoked says so, and exits", async ({ cluster }) => {
    const keys = ["key-of-the-worker"];
    const proxy = await cloud(cluster.temporal, cluster.user.dir, keys);
    const env = {
      TEMPORAL_NAMESPACE: "team",
      TEMPORAL_API_KEY: keys[0],
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: proxy.authority,
    };
    const worker = await cluster.addWorker("one", { machine: cluster.addMachine(proxy.address), env });
    keys.pop();
    proxy.drop();
    expect(await exits(worker, 1)).toMatch(/^planvas: The worker cannot go on with Temporal/m);
  });
});
