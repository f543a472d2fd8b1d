#!/usr/bin/env node
import { existsSync } from "node:fs";
import { inspect } from "node:util";
import { Argument, type Command, CommanderError, InvalidArgumentError, Option, program } from "commander";
import { description, version } from "../../package.json";
import { Refusal } from "../base/refusal";
import { messageOf } from "../base/text";
import { READ_FORMATS, WRITE_FORMATS } from "../formats/format-names";
import { parseAmount, parseDollars } from "../plan/amount";
import { LENGTHS } from "../plan/length";
import { DEFAULT_MAX_SUBTASKS, LIMITS } from "../plan/limits";
import { REVIEW_MODES } from "../plan/review-modes";
import { TOOL_KINDS } from "../plan/tool-kinds";
import { ANSWER_FORMATS } from "../sharing/answer-formats";
import type { PlanSource } from "./plan-files";
import { EXIT, Interrupted, printStatus } from "./terminal";

const FILE = "a plan file, or - for standard input";
const PLAN = ["--plan <key>", "a plan in the library, in place of the file; see planvas list"] as const;
const OUTPUT = ["-o, --output <file>", "write the result to this file"] as const;

const CONCURRENCY = [
  "--concurrency <n>",
  "how many subtasks may run at once",
  wholeNumber(1, LIMITS.subtasks),
] as const;
const MCP_CONFIG = ["--mcp-config <file>", "an mcpServers file, whose servers offer tools to subtasks"] as const;
const CRITIC = ["--critic", "have a model look for gaps, overlaps and vague subtasks"] as const;

function lengthOption(fallback: string): Option {
  const help = `how long the answer is, unless the goal states a length (default: ${fallback})`;
  return new Option("--length <length>", help).choices(LENGTHS);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function toolKinds(kind: string, earlier?: string[]): string[] {
  if (TOOL_KINDS.some((known) => known === kind)) return collect(kind, earlier);
  throw new InvalidArgumentError(`It must be one of ${TOOL_KINDS.join(", ")}.`);
}

function dollarAmount(text: string): number {
  const amount = parseDollars(text);
  if (amount) return amount;
  throw new InvalidArgumentError("It must be a number above 0, such as 0.50.");
}

function wholeNumber(least: number, most: number) {
  return (text: string) => {
    const amount = parseAmount(text, true);
    if (amount !== undefined && amount >= least && amount <= most) return amount;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

function withModel(command: Command): Command {
  return command
    .option("--base-url <url>", "the address of an OpenAI-compatible provider (default: OPENAI_BASE_URL)")
    .option("--model <name>", "the model to use: a name, builtin or a .gguf file (default: PLANVAS_MODEL)");
}

function withEditor(command: Command): Command {
  return command
    .option("--port <n>", "the port on 127.0.0.1; 0 takes any free one", wholeNumber(0, 65_535), 4780)
    .option("--no-open", "only print the link");
}

const QUEUE = ["--queue <name>", "the Temporal task queue that the workers share (default: planvas)"] as const;
const ALLOW = [
  "--allow <kind>",
  `what agents may do beyond editing: ${TOOL_KINDS.join(", ")}; may be repeated`,
  toolKinds,
] as const;

function withWorkers(command: Command): Command {
  return command
    .option("--temporal <address>", "send the work to planvas workers, through the Temporal at this address")
    .option(...QUEUE)
    .hook("preAction", () => {
      const { queue, temporal } = command.opts();
      if (queue !== undefined && temporal === undefined) command.error("error: --queue needs --temporal <address>");
    });
}

function withTools(command: Command): Command {
  return command
    .option(...MCP_CONFIG)
    .option("--allow-tool <name>", "a tool that subtasks may call, such as web_search; may be repeated", collect);
}

/** Commands are imported on demand, so that none pays for loading the others' libraries. */
function lazyAction<Args extends unknown[]>(load: () => Promise<(...args: Args) => Promise<number>>) {
  return async (...args: Args) => {
    process.exitCode = await (await load())(...args);
  };
}

/** The plan that a command is given, as its first argument or as --plan, and the arguments after that. */
function planArguments(command: Command): [source: PlanSource | undefined, ...rest: unknown[]] {
  const { plan: key } = command.opts<{ plan?: string }>();
  const given: (string | undefined)[] = command.processedArgs;
  if (key === undefined) return [given[0], ...given.slice(1)];
  // With --plan, each argument moves up by one. A lone file name is still a file, and not an instruction.
  if (given.at(-1) !== undefined || given[0] === "-" || (given[0] && existsSync(given[0])))
    command.error("error: give a file or --plan <key>, not both");
  return [{ key }, ...given.slice(0, -1)];
}

/** Like `lazyAction`, for a command that needs a plan. */
function planAction<Rest extends unknown[]>(
  load: () => Promise<(source: PlanSource, ...rest: Rest) => Promise<number>>,
) {
  return function (this: Command) {
    const [source, ...rest] = planArguments(this);
    if (source === undefined)
      this.error("error: missing the plan: give a file, or --plan <key> for one in the library");
    return lazyAction(load)(source, ...([...rest, this.opts()] as Rest));
  };
}

program
  .name("planvas")
  .description(description)
  .version(version)
  .option("--verbose", "show stack traces")
  .showHelpAfterError("Add --help to see the usage.")
  .hook("preAction", async (_, command) => {
    const [input] = command.args;
    const { output, plan } = command.opts();
    if (input && output && plan === undefined && command.name() !== "plan")
      await (await import("./refuse-lossy-overwrite")).refuseLossyOverwrite(input, output, command.name());
  })
  .exitOverride();

withWorkers(withEditor(withModel(program.command("serve", { isDefault: true }))))
  .description("open the editor (the default command)")
  .argument("[file]", "a plan file to show, and to follow as it changes")
  .option("--plan <key>", "a plan in the library to open; see planvas list")
  .option(...MCP_CONFIG)
  .option("--concurrency <n>", "how many of a plan's agents and commands may run at once (default: 3)", CONCURRENCY[2])
  .allowExcessArguments()
  .hook("preAction", (serve) => {
    // As the default command, serve also gets every mistyped one.
    const [first, ...more] = serve.args;
    if (more.length > 0 || (first && /^[a-z]+$/.test(first) && !existsSync(first))) {
      serve.error(`error: unknown command '${first}'`);
    }
  })
  .action((_file, flags, serve) =>
    lazyAction(async () => (await import("./serve-command")).serveCommand)(planArguments(serve)[0], flags),
  );

program
  .command("list")
  .description("list the plans in the library, latest first")
  .option("--json", "print them as JSON")
  .action(lazyAction(async () => (await import("./list-command")).listCommand));

withTools(withModel(program.command("plan")))
  .description("split a goal into subtasks, and print the plan as JSON")
  .argument("<goal>", "what you want done, in quotes")
  .showHelpAfterError('Give the goal in quotes: planvas plan "Plan a picnic". Add --help for more.')
  .option("--max-subtasks <n>", "the most subtasks to accept", wholeNumber(1, LIMITS.subtasks), DEFAULT_MAX_SUBTASKS)
  .addOption(lengthOption("standard"))
  .option("--explore", "compare several approaches first, and plan the best")
  .option(...CRITIC)
  .option("--attach <file>", "a text, PDF, Word or Excel file to plan and work from; may be repeated", collect)
  .option("--recall <file>", "an earlier plan that the planner may learn from; may be repeated", collect)
  .option("--repo <dir>", "the git repository to plan a change to")
  .option("--agent <name>", "the coding agent that reads its code and plans, in place of a model")
  .option("--check <command>", "the shell command that each subtask must pass")
  .option("--setup <command>", "a shell command that prepares each subtask's copy of the repository")
  .option(...OUTPUT)
  .action(lazyAction(async () => (await import("./plan-command")).planCommand));

withTools(withModel(program.command("revise")))
  .description("change a plan as you describe, and print it; the diff goes to standard error")
  .argument("[file]", FILE)
  .option(...PLAN)
  .argument("[instruction]", "what to change or a question, in quotes (default: the notes on its subtasks)")
  .option("--subtask <id>", "a subtask that the instruction is about; may be repeated", collect)
  .option(...OUTPUT)
  .action(planAction(async () => (await import("./revise-command")).reviseCommand));

withModel(program.command("estimate"))
  .description("say what running a plan may take in calls, tokens, money and time")
  .argument("[file]", FILE)
  .option(...PLAN)
  .option(...CONCURRENCY)
  .option("--input <name=text>", "an input that run will be given, so that its size counts; may be repeated", collect)
  .option("--learn-from <trace>", "the --trace file of an earlier run; may be repeated", collect)
  .option("--json", "print the figures as JSON")
  .option(...OUTPUT)
  .action(planAction(async () => (await import("./estimate-command")).estimateCommand));

withWorkers(withTools(withModel(program.command("run"))))
  .description("run what is left of a plan, and print it with its outcomes")
  .argument("[file]", FILE)
  .option("--plan <key>", "a plan in the library, in place of the file; it keeps the outcomes; see planvas list")
  .option(...CONCURRENCY)
  .option("--input <name=text>", "the text of a variable or an input, or NAME=@FILE; may be repeated", collect)
  .option("--up-to <id>", "run only this subtask and what it depends on; may be repeated", collect)
  .option("--try-rows <id>", "try a subtask that runs for each row on its first three rows only")
  .addOption(
    new Option("--fresh", "run everything again, except outcomes that are pinned or that a person wrote").conflicts([
      "keep",
      "keepAnswer",
    ]),
  )
  .option("--redo <id>", "do a finished subtask again; may be repeated", collect)
  .option("--feedback <text>", "what --redo should do better")
  .option("--repo <dir>", "the git repository that coding agents and commands work in; the result is a new branch")
  .option("--agent <name>", "the coding agent for the subtasks that have no assignee; see planvas agents")
  .option("--branch <name>", "the result's branch, which must not exist (default: from the plan's name)")
  .option("--check <command>", "your tests: a shell command that must pass after each agent's subtask, and at the end")
  .option("--setup <command>", "a shell command that prepares each subtask's copy of the repository, such as npm ci")
  .option(...ALLOW)
  .option("--keep <id>", "use a subtask's rejected reply anyway; may be repeated", collect)
  .option("--keep-answer", "use the answer that was rejected anyway")
  .addOption(
    new Option(
      "--review <mode>",
      "which subtasks a model checks; drift means those that go off topic (default: the plan's, or hard)",
    ).choices(REVIEW_MODES),
  )
  .addOption(lengthOption("the plan's, or standard"))
  .option("--max-replans <n>", "how many times those checks may change the plan (default: 3)", wholeNumber(0, 1000))
  .option("--coverage", "check the answer against the goal, and fill its gaps")
  .option("--no-coverage", "do not check the answer, even if the plan says so")
  .option("--split", "split a subtask that proves too hard")
  .option("--no-split", "do not split subtasks, even if the plan says so")
  .option(
    "--budget-tokens <n>",
    "pause after this many tokens (default: none, or 1M to 10M if the model has no price)",
    wholeNumber(1, 1e12),
  )
  .option("--budget-dollars <n>", "pause after spending this many US dollars (default: 10)", dollarAmount)
  .option("--trace <file>", "write every event of the run to a file, as JSON Lines")
  .option(...OUTPUT)
  .action(planAction(async () => (await import("./run-command")).runCommand));

withModel(program.command("worker"))
  .description("do the jobs of runs on other machines, with this one's model, agents and clone")
  .requiredOption("--temporal <address>", "the Temporal that carries the jobs, such as localhost:7233")
  .option(...QUEUE)
  .option("--concurrency <n>", "how many calls, and how many agents or commands, it does at once", CONCURRENCY[2])
  .option("--repo <dir>", "a clone of the repository, in which to run agents and commands")
  .option(ALLOW[0], "what may be done here beyond editing; shell commands need execute; may be repeated", ALLOW[2])
  .option("--name <name>", "what cards call it (default: the host's name and the process id)")
  .action(lazyAction(async () => (await import("./worker-command")).workerCommand));

withTools(withModel(program.command("check")))
  .description("list a plan's problems")
  .argument("[file]", FILE)
  .option(...PLAN)
  .option(...CRITIC)
  .option(...OUTPUT)
  .action(planAction(async () => (await import("./check-command")).checkCommand));

program
  .command("convert")
  .description("print a plan in another format, and repair its dependencies")
  .argument("[file]", FILE)
  .option(...PLAN)
  .addOption(
    new Option("--from <format>", "the format of the file (default: by its content)")
      .choices(READ_FORMATS)
      .conflicts("plan"),
  )
  .addOption(new Option("--part <name>", "the tag or diagram to read, where the file has several").conflicts("plan"))
  .addOption(
    new Option("--to <format>", "the format to print").choices([...WRITE_FORMATS, "report", "svg"]).default("json"),
  )
  .option(...OUTPUT)
  .action(planAction(async () => (await import("./convert-command")).convertCommand));

program
  .command("answer")
  .description("print a finished plan's answer, or save it as a web page, Word, CSV or Excel")
  .argument("[file]", FILE)
  .option(...PLAN)
  .addOption(
    new Option("--to <format>", "the format (default: by the name of -o, or markdown)").choices(ANSWER_FORMATS),
  )
  .option("--subtask <id>", "give this subtask's outcome instead of the answer")
  .option(...OUTPUT)
  .action(planAction(async () => (await import("./answer-command")).answerCommand));

program
  .command("agents")
  .description("list the coding agents that were found, and how to get the others")
  .option("--json", "print them as JSON")
  .action(lazyAction(async () => (await import("./agents-command")).agentsCommand))
  .command("install <name>")
  .description("install a coding agent, or what connects it to Planvas, with npm")
  .action(lazyAction(async () => (await import("./agents-command")).installAgentCommand));

withEditor(program.command("mcp"))
  .description("keep an agent's plan in Planvas, as an MCP server on standard input and output")
  .option("--no-confirm", "let the agent start without your approval")
  .option("--notebook <name>", "a name to keep the agent's current plan under (default: the working directory)")
  .option("--max-subtasks <n>", "the most subtasks that a plan may have", wholeNumber(1, LIMITS.subtasks))
  .addOption(
    new Option("--hint <style>", "how much each reply tells the agent about the plan")
      .choices(["full", "brief"])
      .default("full"),
  )
  .addOption(
    new Option("--language <code>", "the language of what the agent is told").choices(["en", "zh"]).default("en"),
  )
  .action(lazyAction(async () => (await import("./mcp-command")).mcpCommand));

withEditor(program.command("review"))
  .description("open a plan, wait for your review, and print the plan as you edited it")
  .argument("[file]", FILE)
  .option(...PLAN)
  .option(...OUTPUT)
  .action(planAction(async () => (await import("./review-command")).reviewCommand));

withEditor(program.command("hook"))
  .description("review a coding agent's plan, when the agent calls this as a hook")
  .addArgument(new Argument("<agent>").choices(["claude-code"]))
  .action(lazyAction(async () => (await import("./hook-command")).hookCommand));

program
  .command("builtin")
  .description("show, download or remove the built-in model")
  .addArgument(new Argument("[action]").choices(["status", "download", "remove"]).default("status"))
  .action(lazyAction(async () => (await import("./built-in-command")).builtInCommand));

// A reader such as `head` may close the pipe early, which is not an error.
// The agent that read the status lines may be gone, and printing one must not end a server that has runs to store.
process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(error);
});

// Let a write past the file size limit fail with an error. Libraries' signal handlers would exit instead.
process.on("SIGXFSZ", () => {});

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.unusable;
    return;
  }
  printStatus(program.opts().verbose ? inspect(error) : `planvas: ${messageOf(error)}`);
  process.exitCode =
    error instanceof Interrupted ? EXIT.interrupted : error instanceof Refusal ? EXIT.unusable : EXIT.notDone;
}

await program.parseAsync().catch(fail);
