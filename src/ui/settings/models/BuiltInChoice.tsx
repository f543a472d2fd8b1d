import { Check, Download as DownloadIcon } from "lucide-react";
import { useState } from "react";
import { formatBytes } from "../../../base/format";
import { english } from "../../../base/format-message";
import { t, translate } from "../../../base/i18n";
import { modelAccess } from "../../../browser/model-access";
import { BUILT_IN, DEFAULT_MODEL, ENGINE_URL, modelTitle } from "../../../llm/built-in";
import type { ModelSettings } from "../../../llm/settings";
import {
  type BuiltInStatus,
  type Download,
  describeDownload,
  describeMissing,
  missingBytes,
  percentOf,
} from "../../../protocol/built-in";
import { Button } from "../../kit/Button";
import { Form } from "../../kit/Form";
import { Notice } from "../../kit/Notice";
import { rich } from "../../kit/rich";
import { LabelledField } from "./LabelledField";
import { useBuiltIn } from "./use-built-in";

/** The controls to download, choose or remove the built-in model. */
export function BuiltInChoice({ saved, removable }: { saved?: ModelSettings; removable?: boolean }) {
  const { model, isInUse, status, problem, busy, begin, cancel, remove, choose } = useBuiltIn(saved);
  const [picking, setPicking] = useState(false);
  if (!modelAccess.relayed) {
    return (
      <p className="text-muted">
        {rich(
          "It needs the local server, and this page comes from a web host. To use it, install Planvas and start it with the <code>planvas</code> command.",
          { code: (text) => <code className="text-ink">{text}</code> },
        )}
      </p>
    );
  }

  const isDefault = model === BUILT_IN;
  const name = (
    <span className="text-ink">
      {isDefault ? DEFAULT_MODEL.title : translate(modelTitle({ baseUrl: ENGINE_URL }, model))}
    </span>
  );
  return (
    <div className="flex flex-col gap-3">
      <p className="text-muted wrap-anywhere">
        {isDefault
          ? rich("{model} runs on this computer, with no key or account. It is small: a stronger model plans better.", {
              model: name,
            })
          : rich(
              "{model} runs on this computer, with no key or account. A stronger model plans better than a small one.",
              { model: name },
            )}
      </p>
      {status && missingBytes(status) > 0 && !status.download && (
        <p className="text-muted">
          {t("It first downloads {what}, from {hosts}.", {
            what: describeMissing(status.missing),
            hosts: hostsOf(status),
          })}
        </p>
      )}
      {problem && <Notice tone="error">{translate(problem)}</Notice>}
      {status?.download ? (
        <DownloadProgress download={status.download} onCancel={cancel} />
      ) : (
        <div className="flex flex-wrap items-center gap-2">
          {isInUse && removable ? (
            <span className="flex items-center gap-1.5 pr-2 font-medium text-done">
              <Check /> {t("In use")}
            </span>
          ) : (
            status && <BeginButton status={status} disabled={busy} onClick={begin} />
          )}
          {!picking && (
            <Button tone="quiet" onClick={() => setPicking(true)}>
              {isDefault ? t("I have a .gguf file") : t("Another file")}
            </Button>
          )}
          {!isDefault && (
            <Button tone="quiet" onClick={() => choose(BUILT_IN)}>
              {t("{model} instead", { model: DEFAULT_MODEL.title })}
            </Button>
          )}
        </div>
      )}
      {picking && !status?.download && <FileField onChoose={choose} />}
      {removable && status && status.storedBytes > 0 && (
        <div className="flex items-center gap-3 border-t pt-3">
          <p className="min-w-0 flex-1 text-xs text-muted wrap-anywhere">
            {t("{size} is kept in {folder}", { size: formatBytes(status.storedBytes), folder: status.folder })}
          </p>
          <Button small disabled={busy} onClick={remove}>
            {t("Remove the download")}
          </Button>
        </div>
      )}
    </div>
  );
}

const hostsOf = ({ missing }: BuiltInStatus) => [
  ...(missing.model > 0 ? [english("Hugging Face")] : []),
  ...(missing.engine > 0 ? ["npm"] : []),
];

function BeginButton({ status, ...props }: { status: BuiltInStatus; disabled: boolean; onClick(): void }) {
  const missing = missingBytes(status);
  const begun = status.missing.model > 0 && status.missing.model < DEFAULT_MODEL.bytes;
  return (
    <Button tone="primary" icon={missing > 0 ? DownloadIcon : undefined} {...props}>
      {begun
        ? t("Continue the download")
        : status.model === BUILT_IN
          ? t("Use the built-in model")
          : t("Use this file")}
      {missing > 0 && <span className="ml-1.5 font-normal">({formatBytes(missing)})</span>}
    </Button>
  );
}

function DownloadProgress({ download, onCancel }: { download: Download; onCancel(): void }) {
  const percent = percentOf(download);
  return (
    <div className="flex items-center gap-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <div
          role="progressbar"
          aria-label={t("Download")}
          aria-valuenow={percent}
          className="h-1.5 overflow-hidden rounded-full bg-line-strong/70"
        >
          <div
            className="h-full origin-left bg-accent transition-transform"
            key={download.what}
            style={{ transform: `scaleX(${percent / 100})` }}
          />
        </div>
        <p className="text-xs text-muted tabular-nums">
          {t("{progress}. It goes on if you close this.", { progress: describeDownload(download) })}
        </p>
      </div>
      {/* Cancel replaces the button that had the focus. */}
      <Button autoFocus onClick={onCancel}>
        {t("Cancel")}
      </Button>
    </div>
  );
}

/** A browser's file picker gives a file's content but not its path, which is what the engine needs. */
function FileField({ onChoose }: { onChoose(path: string): void }) {
  const [path, setPath] = useState("");
  return (
    <Form onSubmit={() => onChoose(path)}>
      <LabelledField label={t("Path of the .gguf file")} hint={t("It is used where it is, and not copied.")}>
        {(ids) => (
          <div className="flex gap-2">
            <input
              {...ids}
              // biome-ignore lint/a11y/noAutofocus: it appears on a click, to be typed in.
              autoFocus
              className="field"
              spellCheck={false}
              placeholder={english("~/Downloads/model.gguf")}
              value={path}
              onChange={({ target }) => setPath(target.value)}
            />
            <Button type="submit" disabled={path.trim() === ""}>
              {t("Choose")}
            </Button>
          </div>
        )}
      </LabelledField>
    </Form>
  );
}
