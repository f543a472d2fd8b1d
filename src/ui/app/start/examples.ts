import { t } from "../../../base/i18n";
import { describeError, quote } from "../../../base/text";
import { withPositions } from "../../../browser/layout";
import { storePlanOnce } from "../../../browser/library";
import { navigate, planLink } from "../../editor/route";
import { preload } from "../../kit/preload";
import { showError } from "../../kit/toast";
import { type Example, loadDrafts, planOf } from "./example-plans/catalogue";

preload(loadDrafts);

/** Opens the user's own copy of an example. A failure is shown, not thrown. */
export async function openExample(example: Example): Promise<void> {
  try {
    const plan = await withPositions(await planOf(example));
    navigate(planLink(await storePlanOnce(plan, "example")));
  } catch (error) {
    showError(t("{name} could not be opened. {cause}", { name: quote(example.title), cause: describeError(error) }));
  }
}
