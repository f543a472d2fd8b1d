import { english } from "../../../base/format-message";
import { t, tc, translate } from "../../../base/i18n";
import { modelAccess } from "../../../browser/model-access";
import { NO_EMBEDDINGS } from "../../../llm/built-in";
import { BUILT_IN_PRESET } from "../../../llm/presets";
import { DEFAULT_SLOTS } from "../../../llm/provider";
import { formatAmount, parseAmount } from "../../../plan/amount";
import type { SettingsView } from "../../../protocol/api";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { Form } from "../../kit/Form";
import { FrozenWhilePressed } from "../../kit/FrozenWhilePressed";
import { Notice } from "../../kit/Notice";
import { BuiltInChoice } from "./BuiltInChoice";
import { LabelledField, LabelledInput } from "./LabelledField";
import { ModelField } from "./ModelField";
import { useSettingsDialog } from "./model-settings";
import { PriceFields } from "./PriceFields";
import { ProviderPicker } from "./ProviderPicker";
import { useSettingsDraft } from "./use-settings-draft";

const KEY_STORAGE_HINT = modelAccess.relayed
  ? t("Kept on this computer by Planvas, and sent only to this address. The page cannot read it back.")
  : t("Kept in this browser, and sent only to this address.");

export function SettingsForm({ saved }: { saved: SettingsView }) {
  const settings = useSettingsDraft(saved);
  const section = useSettingsDialog((dialog) => dialog.section);
  return (
    <div className="flex flex-col gap-4">
      <ProviderPicker chosen={settings.preset} onChoose={settings.choose} />
      {settings.preset === BUILT_IN_PRESET ? (
        <>
          {section === "roles" && <Notice tone="info">{translate(NO_EMBEDDINGS)}</Notice>}
          <BuiltInChoice saved={saved.settings} removable />
        </>
      ) : (
        <EndpointForm {...settings} />
      )}
    </div>
  );
}

function EndpointForm(settings: ReturnType<typeof useSettingsDraft>) {
  const { draft, preset, hasSavedKey, listing, models, prices, problem, test, save, set, finishEntry } = settings;
  const { pending, section } = useSettingsDialog();
  const { limits } = draft;
  const usualSlots = preset?.slots ?? DEFAULT_SLOTS;
  const slots = parseAmount(limits.slots, true) || usualSlots;
  const { usualContext } = settings;

  return (
    <Form className="flex flex-col gap-4" onSubmit={() => save.mutate()}>
      <LabelledInput
        label={t("Base URL")}
        hint={preset?.note}
        list="preset-urls"
        inputMode="url"
        spellCheck={false}
        placeholder={english("https://example.com/v1")}
        value={draft.baseUrl}
        onChange={(baseUrl) => set({ baseUrl })}
        onBlur={finishEntry}
      />
      <datalist id="preset-urls">
        {preset?.urls.map((url) => (
          <option key={url} value={url} />
        ))}
      </datalist>
      <LabelledField label={t("API key")} hint={KEY_STORAGE_HINT}>
        {(ids) => (
          <div className="flex gap-2">
            <input
              {...ids}
              className="field"
              type="password"
              autoComplete="off"
              placeholder={
                hasSavedKey
                  ? t("Saved. Type to replace it")
                  : preset && !preset.local
                    ? t("Paste your key")
                    : t("Only if the server asks for one")
              }
              value={draft.key ?? ""}
              onChange={({ target }) => set({ key: target.value || undefined })}
              onBlur={finishEntry}
            />
            {hasSavedKey && <Button onClick={() => set({ key: "" })}>{t("Forget it")}</Button>}
          </div>
        )}
      </LabelledField>
      <div key={draft.preset} className="flex gap-4 max-sm:flex-col">
        <ModelField
          label={t("Planner model")}
          hint={t("Writes the plan and the final answer. Choose your strongest model.")}
          placeholder={
            listing.isFetching ? t("Listing models…") : models?.length ? t("Choose a model") : t("The model's name")
          }
          models={models}
          value={draft.plannerModel}
          onChange={(plannerModel) => set({ plannerModel })}
        />
        <ModelField
          label={t("Executor model")}
          hint={t("Does each subtask, so it is used most. A faster, cheaper one will do.")}
          placeholder={t("Same as the planner")}
          models={models}
          value={draft.executorModel}
          onChange={(executorModel) => set({ executorModel })}
        />
      </div>
      <div className="flex flex-col *:open:pb-3">
        <Disclosure
          title={t("Reviewing")}
          hint={[draft.reviewerModel || t("By the planner"), draft.embeddingModel].filter(Boolean).join(" · ")}
          startsOpen={section === "roles"}
        >
          <div key={draft.preset} className="flex gap-4 max-sm:flex-col">
            <ModelField
              label={t("Reviewer model")}
              hint={t("Checks each outcome that needs it, and looks for what is missing.")}
              placeholder={t("Same as the planner")}
              models={models}
              value={draft.reviewerModel ?? ""}
              onChange={(reviewerModel) => set({ reviewerModel })}
            />
            <ModelField
              label={t("Embedding model")}
              hint={t("Needed only to tell when a step goes off topic.")}
              placeholder={tc("model", "None")}
              models={models}
              value={draft.embeddingModel ?? ""}
              onChange={(embeddingModel) => set({ embeddingModel })}
            />
          </div>
        </Disclosure>
        <PriceFields
          {...prices}
          typed={draft.typed}
          onChange={(typed) => set({ typed })}
          startsOpen={section === "prices"}
        />
        <Disclosure
          title={t("Limits")}
          hint={t("{count, plural, one {# call} other {# calls}} at once", { count: slots })}
        >
          <div className="flex gap-4">
            <LabelledInput
              label={t("Calls at once")}
              autoComplete="off"
              placeholder={formatAmount(usualSlots)}
              value={limits.slots}
              onChange={(slots) => set({ limits: { ...limits, slots } })}
            />
            <LabelledInput
              label={t("Context, in tokens")}
              autoComplete="off"
              placeholder={
                preset?.id === "ollama"
                  ? t("As Ollama says")
                  : usualContext
                    ? formatAmount(usualContext)
                    : t("Automatic")
              }
              value={limits.contextTokens}
              onChange={(contextTokens) => set({ limits: { ...limits, contextTokens } })}
            />
          </div>
        </Disclosure>
      </div>

      <FrozenWhilePressed>
        {problem && <Notice tone="error">{translate(problem)}</Notice>}
        {test.data && <Notice tone="success">{translate(test.data.summary)}</Notice>}
        {test.data?.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {translate(warning)}
          </Notice>
        ))}
      </FrozenWhilePressed>
      <div className="flex justify-between gap-2 border-t pt-4">
        <Button disabled={test.isPending} onClick={() => test.mutate()}>
          {test.isPending ? t("Testing…") : t("Test connection")}
        </Button>
        <Button type="submit" tone="primary">
          {pending
            ? t(
                "{verb, select, plan {Save and plan} run {Save and run} check {Save and check} split {Save and split} revise {Save and revise} other {Save and reply}}",
                { verb: pending.verb },
              )
            : t("Save")}
        </Button>
      </div>
    </Form>
  );
}
