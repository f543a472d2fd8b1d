import { useStore } from "zustand";
import { t } from "../../../base/i18n";
import { excerpt, quote } from "../../../base/text";
import { libraryConnection } from "../../../browser/library-connection";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { navigate, planLink } from "../../editor/route";
import { focusStage } from "../../editor/stage";
import { Notice } from "../../kit/Notice";
import { rich } from "../../kit/rich";
import { useHasEnded } from "../../library/list/ended-reviews";
import { useOffers, withdrawOffers } from "./agent-requests";

/** Offers the agent plans that were not opened automatically because the user was busy. */
export function OtherPlansNotice() {
  const editor = useEditor();
  const keys = useOffers((offers) => offers.keys);
  const plans = useStore(libraryConnection.state, (connection) => (keys.length > 0 ? connection.plans : undefined));
  const [first, ...more] = keys.flatMap((key) => plans?.get(key) ?? []);
  const hasEnded = useHasEnded(first?.key, first?.agent?.request);
  if (!first) return null;
  const values = {
    agent: <bdi className="font-medium">{first.agent?.name || t("An agent")}</bdi>,
    title: <bdi>{quote(excerpt(shownTitleOf(first), 60))}</bdi>,
  };
  const dismiss = () => {
    focusStage(editor);
    withdrawOffers(keys);
  };
  const open = () => navigate(planLink(first.key));
  return (
    <Notice
      banner
      tone="info"
      urgency={first.agent?.request && !hasEnded ? "question" : "news"}
      actions={[{ label: t("Open it"), onClick: open }]}
      onDismiss={dismiss}
    >
      {hasEnded
        ? rich("{agent} left another plan for you to review, {title}.", values)
        : first.agent?.request
          ? rich("{agent} waits for you on another plan, {title}.", values)
          : rich("{agent} has begun another plan, {title}.", values)}{" "}
      {more.length > 0 && t("{count, plural, one {# more follows} other {# more follow}}.", { count: more.length })}
    </Notice>
  );
}
