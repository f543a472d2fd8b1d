import { Cpu, KeyRound, type LucideIcon, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../../../base/i18n";
import { modelAccess } from "../../../browser/model-access";
import type { SettingsView } from "../../../protocol/api";
import { Button } from "../../kit/Button";
import { BuiltInChoice } from "../../settings/models/BuiltInChoice";
import { closeSettings, type PendingAction, useSettingsDialog } from "../../settings/models/model-settings";
import { MAIN_EXAMPLES } from "../start/example-plans/catalogue";
import { openExample } from "../start/examples";

/** What someone with no model can do next. */
export function SetupOptions({ saved, pending }: { saved: SettingsView; pending: PendingAction }) {
  const { relayed } = modelAccess;
  return (
    <div className="flex flex-col gap-2.5">
      <SetupOption icon={Cpu} title={t("The built-in model")} className={relayed ? "" : "order-last"}>
        <BuiltInChoice saved={saved.settings} />
      </SetupOption>
      <SetupOption icon={KeyRound} title={t("A model of your own")}>
        <p className="text-muted">
          {t("The best plans. OpenAI, Anthropic, Gemini, Ollama, or anything else with an OpenAI-compatible API.")}
        </p>
        <Button
          tone={relayed ? "plain" : "primary"}
          className="self-start"
          onClick={() => useSettingsDialog.setState({ page: "settings" })}
        >
          {t("Connect a provider")}
        </Button>
      </SetupOption>
      {pending.verb === "plan" ? (
        <SetupOption icon={Workflow} title={t("Open an example")}>
          <p className="text-muted">{t("Edit a plan and rehearse it, with no model and no network.")}</p>
          <div className="flex flex-wrap gap-1.5">
            {Object.values(MAIN_EXAMPLES).map((example) => (
              <Button key={example.id} small onClick={() => openExample(example).then(closeSettings)}>
                {example.title}
              </Button>
            ))}
          </div>
        </SetupOption>
      ) : (
        pending.verb === "run" && (
          <p className="order-last px-1 pt-1 text-muted">
            {t("To see how it would run with no model, close this and press Rehearse.")}
          </p>
        )
      )}
    </div>
  );
}

interface SetupOptionProps {
  icon: LucideIcon;
  title: string;
  className?: string;
  children: ReactNode;
}

function SetupOption({ icon: Icon, title, className = "", children }: SetupOptionProps) {
  return (
    <section aria-label={title} className={`flex gap-3 rounded-xl border p-3.5 ${className}`}>
      <span className="grid size-8 shrink-0 place-items-center rounded-lg bg-accent/10 text-accent-ink max-sm:hidden">
        <Icon />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <h3 className="font-semibold sm:mt-1.5">{title}</h3>
        {children}
      </div>
    </section>
  );
}
