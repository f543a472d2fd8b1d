import { useQuery } from "@tanstack/react-query";
import { Ellipsis } from "lucide-react";
import { t } from "../../base/i18n";
import { isWatched } from "../../engine/status/watched";
import { revisePlan } from "../../plan/edits";
import { isTemplate } from "../../plan/template";
import { CommandTextButton } from "../editor/CommandButton";
import { CommandMenu } from "../editor/CommandMenu";
import { useView } from "../editor/editor";
import { START_LINK } from "../editor/route";
import { useFieldDraft } from "../editor/use-field-draft";
import { AgentControls } from "../external/agent/AgentControls";
import { FollowControls } from "../external/follow/FollowControls";
import { TextButton } from "../external/review/TextPaneLayout";
import { IconButton } from "../kit/Button";
import { isPlainEnter } from "../kit/keys";
import { Logo } from "../kit/Logo";
import { ExportMenu } from "../library/sharing/ExportMenu";
import { BudgetButton } from "../running/budget/BudgetButton";
import { RehearseButton } from "../running/rehearsal/RehearseButton";
import { settingsQuery } from "../settings/models/model-settings";
import { LayoutSwitch } from "../views/outline/LayoutSwitch";
import { PaletteButton } from "../views/palette/PaletteButton";
import { COMMANDS } from "./commands/commands";
import { MORE_MENU } from "./commands/menus";
import { InspectorButton } from "./InspectorButton";
import { PlanStatus } from "./PlanStatus";
import { RunControls } from "./RunControls";

/** The one bar above the plan. On a narrow screen its buttons wrap, which leaves a whole line for the title. */
export function TopBar() {
  const name = useView(({ state }) => state.plan.name);
  const template = useView(({ state }) => isTemplate(state.plan));
  const watched = useView(({ state }) => isWatched(state));
  const supervision = useView(({ state }) => state.supervision);
  const file = useView(({ state }) => state.followed?.file);
  const { data, isPending } = useQuery(settingsQuery);
  const hasNoModel = !isPending && !data?.settings?.plannerModel && !data?.workers;
  return (
    <>
      <a
        href={START_LINK}
        aria-label={t("All plans")}
        title={t("All plans")}
        className="shrink-0 rounded-lg p-1 hover:bg-wash"
      >
        <Logo />
      </a>
      <h1 className="sr-only">{name}</h1>
      {/* The run's buttons vary in width, so this uses a container query and not the screen's width. */}
      <div className="@container flex min-w-40 flex-1 items-center gap-1 max-md:basis-[calc(100%-2.5rem)] sm:gap-3">
        <PlanTitle name={name} />
        <PlanStatus />
        {!watched && <BudgetButton />}
        <InspectorButton />
      </div>
      <LayoutSwitch />
      <TextButton />
      <PaletteButton />
      <CommandMenu groups={MORE_MENU}>
        <IconButton icon={Ellipsis} label={t("More")} className="max-md:mr-auto" />
      </CommandMenu>
      <ExportMenu />
      {!watched && hasNoModel && <RehearseButton />}
      {!watched && (template ? <CommandTextButton tone="primary" command={COMMANDS.useTemplate} /> : <RunControls />)}
      {file && <FollowControls file={file} />}
      {supervision && <AgentControls supervision={supervision} />}
    </>
  );
}

function PlanTitle({ name }: { name: string }) {
  const { value, onChange, onBlur } = useFieldDraft(name, (text) => revisePlan({ name: text }));
  return (
    <input
      data-control="title"
      aria-label={t("Plan title")}
      placeholder={t("Untitled")}
      {...{ value, onChange, onBlur }}
      onKeyDown={(event) => isPlainEnter(event) && event.currentTarget.blur()}
      className="field field-quiet field-sizing-content w-auto max-w-md min-w-0 truncate font-semibold"
    />
  );
}
