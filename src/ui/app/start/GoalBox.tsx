import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useRef, useState } from "react";
import { useStore } from "zustand";
import { libraryConnection } from "../../../browser/library-connection";
import { isServedLocally } from "../../../browser/local-server";
import { Button } from "../../kit/Button";
import { submitOnEnter } from "../../kit/keys";
import { Notice } from "../../kit/Notice";
import { AttachButton, Attachments } from "../../planning/background/Attachments";
import { useChosenRepository } from "../../running/requests/chosen-repository";
import { LengthMenu } from "../../running/strategy/LengthMenu";
import { ModeChoice } from "../../running/strategy/ModeChoice";
import { openSettings, settingsQuery } from "../../settings/models/model-settings";
import { ModelButton } from "./ModelButton";
import { PasteOffer } from "./PasteOffer";
import { generatePlan, setGoal, usePlanning } from "./planning";
import { SavedPlanningNotice } from "./SavedPlanningNotice";

/** Loaded once the goal box is up. With `lazy` the request would start before that. */
const repositoryChoiceQuery = {
  queryKey: ["repository-choice"],
  queryFn: async () => ({
    RepositoryChoice: (await import("../../running/coding/setup/RepositoryChoice")).RepositoryChoice,
  }),
  enabled: isServedLocally(),
  staleTime: Infinity,
  gcTime: Infinity,
};

const GOALS = [
  ["Choose a commute", "Compare cycling, the bus and walking for a 4 km commute, and recommend one."],
  ["Launch a product", "Write a launch kit for a habit-tracking app: positioning, a landing page and three emails."],
  ["Plan a migration", "Plan the move of a 200 GB database from MySQL to PostgreSQL with under an hour of downtime."],
] as const;

export function GoalBox() {
  const { goal, error } = usePlanning();
  const settings = useQuery(settingsQuery);
  const inRepository = useChosenRepository(({ chosen }) => chosen !== undefined);
  const lacksAgent = useChosenRepository(({ chosen }) => chosen !== undefined && !chosen.agent);
  const { data: loaded } = useQuery(repositoryChoiceQuery);
  const field = useRef<HTMLTextAreaElement>(null);
  const [nudged, setNudged] = useState(false);
  const empty = goal.trim() === "";
  // That has a notice of its own.
  const serverIsAway = useStore(libraryConnection.state, ({ status }) => status === "lost");
  const problem = error ?? (serverIsAway ? undefined : settings.error?.message);

  const submit = () => {
    setNudged(empty || lacksAgent);
    if (empty) field.current?.focus();
    else if (!lacksAgent) void generatePlan();
  };

  return (
    <div className="flex flex-col gap-3">
      <div className="rounded-2xl border border-line-strong bg-surface shadow-float transition-colors has-[textarea:focus]:border-accent">
        <textarea
          ref={field}
          aria-label="Goal"
          dir="auto"
          // biome-ignore lint/a11y/noAutofocus: typing a goal is what this screen is for.
          autoFocus
          placeholder={
            inRepository ? "Describe a feature, a fix or a refactoring…" : "Describe something too big for one prompt…"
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
            {!inRepository && <LengthMenu />}
            {!inRepository && <ModelButton />}
          </div>
          <Button tone="primary" icon={ArrowRight} onClick={submit} className="flex-row-reverse">
            Generate plan
          </Button>
        </div>
      </div>
      {loaded && <loaded.RepositoryChoice />}
      <PasteOffer />
      <SavedPlanningNotice goal={goal} />
      {nudged && empty && (
        <Notice tone="info">Type a goal first{inRepository ? "" : ", or try one from below"}.</Notice>
      )}
      {nudged && !empty && lacksAgent && <Notice tone="info">Choose or install a coding agent first.</Notice>}
      {problem && (
        <Notice
          tone="error"
          actions={[!settings.error && !inRepository && { label: "Open Settings", onClick: openSettings }]}
        >
          {problem}
        </Notice>
      )}
      {!inRepository && <ModeChoice />}
      <div hidden={inRepository} className="flex flex-wrap items-center justify-center gap-1.5">
        <span className="pr-1 text-xs text-muted">Try a goal:</span>
        {GOALS.map(([label, text]) => (
          <button
            key={label}
            type="button"
            onClick={() => {
              setGoal(text);
              field.current?.focus();
            }}
            className="h-7 rounded-full border border-line-strong px-3 text-xs text-muted transition-colors hover:bg-wash hover:text-ink"
          >
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}
