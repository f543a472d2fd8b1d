import { formatList, t, tc } from "../../../../base/i18n";
import type { PlanState } from "../../../../engine/journal/state";
import { needsSetup } from "../../../../engine/status/coding-setup";
import { codingSettingsOf } from "../../../../plan/coding";
import { isAvailable } from "../../../editor/command";
import { useEditor } from "../../../editor/editor";
import { Button } from "../../../kit/Button";
import { Section } from "../../../views/inspector/fields";
import { Verbatim } from "../../tool-calls/Verbatim";
import { CODING_SETUP_COMMANDS } from "./setup-commands";

const { changeGrant } = CODING_SETUP_COMMANDS;

/** Where a coding plan works and what it may run, in the plan's inspector. */
export function GrantSummary({ state }: { state: PlanState }) {
  const editor = useEditor();
  const { grant, plan } = state;
  const { agent, check, setup } = codingSettingsOf(plan);
  const unasked = formatList(grant?.kinds.map((kind) => (kind === "execute" ? t("any command") : kind)) ?? []);
  const rows = [
    [t("Repository"), grant?.repository],
    [t("Agent"), agent],
    [t("Check"), check],
    [t("Setup"), setup],
    [t("Without asking"), unasked],
  ];
  return (
    <Section>
      <div className="-my-1 flex min-h-7 items-center justify-between">
        <h3 className="caption">{t("What may run")}</h3>
        {isAvailable(editor, changeGrant) && (
          <Button
            small
            tone="quiet"
            icon={changeGrant.icon}
            aria-label={changeGrant.label}
            aria-haspopup="dialog"
            className="-mr-2"
            onClick={() => editor.perform(changeGrant.run)}
          >
            {tc("verb", "Change")}
          </Button>
        )}
      </div>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1 text-xs empty:hidden">
        {rows.map(
          ([name, value]) =>
            value && [
              <dt key={name} className="text-muted">
                {name}
              </dt>,
              <dd key="value" dir="ltr" className="line-clamp-3 font-mono wrap-anywhere">
                <Verbatim text={value} />
              </dd>,
            ],
        )}
      </dl>
      {needsSetup(state) && (
        <p className="text-xs text-muted">
          {grant
            ? t("Some of it is not allowed yet. You are asked before it runs.")
            : t("Nothing is allowed yet. You are asked before it runs.")}
        </p>
      )}
    </Section>
  );
}
