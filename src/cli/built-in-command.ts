import { formatBytes } from "../base/format";
import { BUILT_IN, DEFAULT_MODEL } from "../llm/built-in";
import { Home } from "../node/home";
import { ModelSetup } from "../node/model-setup";
import { describeMissing, missingBytes } from "../protocol/built-in";
import { withDownloadProgress } from "./download-progress";
import { EXIT, stripControls, writeStdout } from "./terminal";

export async function builtInCommand(action: "status" | "download" | "remove") {
  const setup = await ModelSetup.load(new Home(), {});
  const { builtIn } = setup;
  const { folder } = builtIn;
  if (action === "download") await withDownloadProgress(folder, (options) => builtIn.prepare(BUILT_IN, options));
  const status = await builtIn.status(BUILT_IN);
  const stored = formatBytes(status.storedBytes);
  if (action === "remove") await setup.removeBuiltIn();

  const lines =
    action === "remove"
      ? [status.storedBytes > 0 ? `Removed ${stored} from ${folder}.` : `There is nothing to remove in ${folder}.`]
      : [
          missingBytes(status) === 0
            ? `${DEFAULT_MODEL.title} is ready. Use it with --model builtin.`
            : `The built-in model needs ${describeMissing(status.missing)}. Get it with: planvas builtin download`,
          ...(status.storedBytes > 0 ? [`${folder} holds ${stored}. Free it with: planvas builtin remove`] : []),
        ];
  await writeStdout(stripControls(`${lines.join("\n")}\n`));
  return EXIT.done;
}
