import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../src/testing/build-plan";
import { isRunning } from "../../src/testing/scripted-agents";
import { until } from "../../src/testing/temporal/program";
import { expect } from "./fixtures";

/** A worker that runs commands, and has no model. */
export const SHELL = { model: false, allow: ["execute"] };

export const command = (line) => ({ assignee: "command", command: line });

/** A command with an effect that can be counted. It then waits for `finish`, and writes NAME.txt. */
export function effect({ user }, name) {
  const [log, gate] = ["log", "gate"].map((ending) => join(user.dir, `${name}.${ending}`));
  const pids = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1).map(Number) : []);
  const line = `echo $$ >> '${log}'; until [ -f '${gate}' ]; do sleep 0.2; done; echo ${name} | tee ${name}.txt`;
  return {
    card: command(line),
    started: (times = 1) => until(() => pids().length >= times),
    times: () => pids().length,
    isRunning: () => pids().some(isRunning),
    finish: () => writeFileSync(gate, ""),
  };
}

export function asked({ model }, about, times = 1) {
  return until(() => model.requestsFor(about).length >= times);
}

export const inRepository = ({ repository }) => ["--repo", repository.root, "--allow", "execute"];

/** Runs one call, `a`, beside one command, `deploy`. With no arguments after the cluster, it goes on with them. */
export function runBoth(cluster, deploy) {
  return cluster.user.runPlan(deploy && plan("a deploy", { deploy: deploy.card }), inRepository(cluster));
}

export const subtask = ({ user }, id) => user.plan.subtasks.find((one) => one.id === id);

export const delivered = ({ repository, user }) => repository.pathsAt(user.plan.branch);

/** Returns what it printed, which is also the message if the code is wrong. */
export async function exits(program, wanted = 0) {
  const { code, stderr } = await program.ended;
  expect(code, stderr).toBe(wanted);
  return stderr;
}

export async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
