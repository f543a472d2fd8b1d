import { useStore } from "zustand";
import { count, excerpt, quote } from "../../../base/text";
import { libraryConnection } from "../../../browser/library-connection";
import { titleOf } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { navigate, planLink } from "../../editor/route";
import { focusStage } from "../../editor/stage";
import { Notice } from "../../kit/Notice";
import { useOffers, withdrawOffers } from "./agent-requests";

/** Offers the agent plans that were not opened automatically because the user was busy. */
export function OtherPlansNotice() {
  const editor = useEditor();
  const keys = useOffers((offers) => offers.keys);
  const plans = useStore(libraryConnection.state, (connection) => (keys.length > 0 ? connection.plans : undefined));
  const [first, ...more] = keys.flatMap((key) => plans?.get(key) ?? []);
  if (!first) return null;
  const dismiss = () => {
    focusStage(editor);
    withdrawOffers(keys);
  };
  const open = () => navigate(planLink(first.key));
  return (
    <Notice banner tone="info" actions={[{ label: "Open it", onClick: open }]} onDismiss={dismiss}>
      <bdi className="font-medium">{first.agent?.name || "An agent"}</bdi>{" "}
      {first.agent?.request ? "waits for you on" : "has begun"} another plan,{" "}
      <bdi>{quote(excerpt(titleOf(first), 60))}</bdi>.
      {more.length > 0 && ` ${count(more.length, "more follows", "more follow")}.`}
    </Notice>
  );
}
