import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { t } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { describeError } from "../../../base/text";
import { webAccess } from "../../../browser/web-access";
import { WEB_SEARCH } from "../../../engine/executors/model/tool-use/tool";
import { SERVICE_TITLES, type ServiceName, type WebView } from "../../../tools/web/settings";
import { Button } from "../../kit/Button";
import { Form } from "../../kit/Form";
import { Notice } from "../../kit/Notice";
import { LabelledField } from "../models/LabelledField";
import { toolRegistry } from "./tool-registry";
import { saveWebSettings, webSettingsSaved } from "./web-settings";

const TEST_TIMEOUT_MS = 20_000;

const KEY_STORAGE_HINT = webAccess.relayed
  ? t("Kept on this computer by Planvas, and sent only to this service. The page cannot read it back.")
  : t("Kept in this browser, and sent to this service only.");

/** The key or address of a service, and a search that shows whether it works. */
export function ServiceSetup({ service, saved }: { service: ServiceName; saved: WebView }) {
  const title = SERVICE_TITLES[service];
  const isAddress = service === "searxng";
  const hasKey = saved.keyed.some((keyed) => keyed === service);
  const [typed, setTyped] = useState(isAddress ? (saved.searxngUrl ?? "") : "");
  const field = useRef<HTMLInputElement>(null);

  const action = useMutation({
    async mutationFn(what: "save" | "forget"): Promise<string> {
      if (what === "forget") {
        await saveWebSettings({ keys: { [service]: "" } });
        return t("The key is forgotten.");
      }
      if (typed.trim()) await saveWebSettings(isAddress ? { searxngUrl: typed } : { keys: { [service]: typed } });
      if (!isAddress) setTyped("");
      return testSearch(title, isAddress);
    },
  });
  if (service === "wikipedia") return null;

  const incomplete = saved.chosen === service && !saved.search;
  const changed = typed !== (isAddress ? (saved.searxngUrl ?? "") : "");
  return (
    <Form className="flex flex-col gap-2" onSubmit={() => action.isPending || action.mutate("save")}>
      <LabelledField
        label={isAddress ? t("SearXNG address") : t("{service} key", { service: title })}
        hint={incomplete ? t("Search stays off until this is saved.") : !isAddress && KEY_STORAGE_HINT}
      >
        {(ids) => (
          <div className="flex flex-wrap justify-end gap-2">
            <input
              {...ids}
              ref={field}
              className="field flex-1 basis-48"
              type={isAddress ? "text" : "password"}
              autoComplete="off"
              spellCheck={false}
              placeholder={placeholderFor(service, hasKey)}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
            {hasKey && (
              <Button
                onClick={() => {
                  field.current?.focus();
                  action.mutate("forget");
                }}
              >
                {t("Forget the key")}
              </Button>
            )}
            <Button type="submit">
              {action.isPending ? t("Trying…") : changed || incomplete ? t("Save and try") : t("Try it")}
            </Button>
          </div>
        )}
      </LabelledField>
      {action.error && <Notice tone="error">{describeError(action.error)}</Notice>}
      {action.data && <Notice tone="success">{action.data}</Notice>}
    </Form>
  );
}

function placeholderFor(service: ServiceName, hasKey: boolean): string {
  if (service === "searxng") return "http://localhost:8080";
  if (hasKey) return t("Saved. Type to replace it");
  return service === "tavily" ? t("Optional, for more searches") : t("Paste your key");
}

async function testSearch(service: string, needsAddress: boolean): Promise<string> {
  await webSettingsSaved();
  const tool = toolRegistry.tools().find(({ name }) => name === WEB_SEARCH);
  if (!tool)
    throw new Refusal(
      needsAddress
        ? msg("{service} needs its address first.", { service })
        : msg("{service} needs a key first.", { service }),
    );
  const timeout = AbortSignal.timeout(TEST_TIMEOUT_MS);
  const {
    text,
    failed,
    sources = [],
  } = await tool.call({ query: "Earth" }, timeout).catch((error: unknown) => {
    throw timeout.aborted
      ? new Refusal(msg("{service} did not answer in time. Check the connection.", { service }))
      : error;
  });
  if (failed) throw new Refusal(text);
  return t("{service} works: a search for “Earth” found {count, plural, one {# page} other {# pages}}.", {
    service,
    count: sources.length,
  });
}
