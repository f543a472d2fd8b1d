import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { t, translate } from "../../../base/i18n";
import { messageOf } from "../../../base/text";
import { libraryConnection } from "../../../browser/library-connection";
import { isServedLocally } from "../../../browser/local-server";
import { Button } from "../../kit/Button";
import { submitOnEnter } from "../../kit/keys";
import { Notice } from "../../kit/Notice";
import { preload } from "../../kit/preload";
import { AttachButton, Attachments } from "../../planning/background/Attachments";
import { useChosenRepository } from "../../running/requests/chosen-repository";

import { openSettings, settingsQuery } from "../../settings/models/model-settings";
import { ModelButton } from "./ModelButton";
import { PasteOffer } from "./PasteOffer";
import { focusGoal, GOAL_FIELD, setGoal, usePlanning } from "./planning";
import { useLaterParts } from "./use-later-parts";

/** Loaded once the goal box is up. With `lazy` the request would start before that. */
const repositoryChoiceQuery = {
  queryKey: ["repository-choice"],
  queryFn: async () => ({
    RepositoryChoice: (await import("../../running/coding/setup/RepositoryChoice")).RepositoryChoice,
  }),
  staleTime: Infinity,
  gcTime: Infinity,
};

const plannerModule = preload(() => import("./generate-plan"));

function generatePlan(): Promise<void> {
  return plannerModule().then(
    (planner) => planner.generatePlan(),
    (error: unknown) => usePlanning.setState({ error: messageOf(error) }),
  );
}

export function GoalBox() {
  const { goal, error } = usePlanning();
  const settings = useQuery(settingsQuery);
  const inRepository = useChosenRepository(({ chosen }) => chosen !== undefined);
  const lacksAgent = useChosenRepository(({ chosen }) => chosen !== undefined && !chosen.agent);
  const later = useLaterParts();
  const { data: loaded } = useQuery({ ...repositoryChoiceQuery, enabled: isServedLocally() && later !== undefined });

  const [nudged, setNudged] = useState(false);
  const empty = goal.trim() === "";
  // That has a notice of its own.
  const serverIsAway = useStore(libraryConnection.state, ({ status }) => status === "lost");
  const problem = error ?? (serverIsAway ? undefined : settings.error?.message);

  const submit = () => {
    setNudged(empty || lacksAgent);
    if (empty) focusGoal();
    else if (!lacksAgent) void generatePlan();
  };

  return (
    <div className="flex flex-col gap-3">
      <div className="rounded-2xl border border-line-strong bg-surface shadow-float transition-colors has-[textarea:focus]:border-accent">
        <textarea
          id={GOAL_FIELD}
          aria-label={t("Goal")}
          dir="auto"
          // biome-ignore lint/a11y/noAutofocus: typing a goal is what this screen is for.
          autoFocus
          placeholder={
            inRepository
              ? t("Describe a feature, a fix or a refactoring…")
              : t("Describe something too big for one prompt…")
          }
          value={goal}
          onChange={({ target }) => setGoal(target.value)}
          onKeyDown={submitOnEnter(submit)}
          className="block field-sizing-content max-h-[45vh] min-h-28 w-full resize-none px-4 pt-4 text-base outline-none"
        />
        <Attachments />
        <div className="flex items-center justify-between gap-2 p-2.5">
          <div className="flex min-w-0 items-center gap-0.5">
            <AttachButton />
            {!inRepository && <ModelButton />}
            {!inRepository && later && <later.LengthMenu />}
          </div>
          <Button tone="primary" icon={ArrowRight} onClick={submit} className="flex-row-reverse">
            {t("Generate plan")}
          </Button>
        </div>
      </div>
      {loaded && <loaded.RepositoryChoice />}
      <PasteOffer />
      {later && <later.SavedPlanningNotice goal={goal} />}
      {nudged && empty && <Notice tone="info">{t("Type a goal first, or open an example below.")}</Notice>}
      {nudged && !empty && lacksAgent && <Notice tone="info">{t("Choose or install a coding agent first.")}</Notice>}
      {problem && (
        <Notice
          tone="error"
          actions={[!settings.error && !inRepository && { label: t("Open Settings"), onClick: openSettings }]}
        >
          {translate(problem)}
        </Notice>
      )}
      {!inRepository && later && <later.ModeChoice />}
    </div>
  );
}
