import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import { useId, useState } from "react";
import { joinTranslated, t } from "../../../base/i18n";
import { describeError, quote } from "../../../base/text";
import { copyText } from "../../../browser/clipboard";
import { withDerivedState } from "../../../engine/status/answer";
import { type Plan, shownTitleOf } from "../../../plan/schema";
import { linkContents } from "../../../sharing/link-contents";
import { packPlan } from "../../../sharing/plan-link";
import { type LinkOptions, sharedPlan } from "../../../sharing/shared-plan";
import { useEditor } from "../../editor/editor";
import { SHARED_LINK_PREFIX } from "../../editor/route";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { Modal } from "../../kit/Modal";
import { Notice } from "../../kit/Notice";
import { Switch } from "../../kit/Switch";

/** Chat apps limit a message to a few thousand characters, and the strictest to about this many. */
const CHAT_LENGTH = 2000;
const THIS_COMPUTER = /^(127\.|\[::1\]$)|(^|\.)localhost$/;

export function LinkDialog({ onClose }: { onClose(): void }) {
  const editor = useEditor();
  // Snapshot the plan, so that a run cannot change the link between the user's reading and copying it.
  const [plan] = useState(() => withDerivedState(editor.plan));
  const [{ always, optional }] = useState(() => linkContents(plan));
  const [options, setOptions] = useState<LinkOptions>({ outcomes: optional.some(({ part }) => part === "outcomes") });
  const link = useQuery({
    queryKey: ["link", useId(), options],
    queryFn: async () => `${location.origin}${location.pathname}${SHARED_LINK_PREFIX}${await packPlan(plan, options)}`,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  // The previous link may contain something that the user has just excluded.
  const ready = link.isPlaceholderData ? undefined : link.data;
  const [copied, setCopied] = useState<{ link?: string; error?: Error }>({});
  const copy = (text: string) =>
    copyText(text).then(
      () => setCopied({ link: text }),
      (error: Error) => setCopied({ error }),
    );
  const isCopied = ready !== undefined && copied.link === ready;
  const error = link.error ?? copied.error;

  return (
    <Modal
      title={t("Share as a link")}
      description={t(
        "The plan is inside the link, and nothing is uploaded. Whoever opens it gets a copy of their own.",
      )}
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        <div className="flex flex-col gap-2 rounded-lg border p-3">
          <p className="text-xs">
            <span className="wrap-anywhere">
              {t("The link is a copy of {title}. It includes {parts}.", {
                title: quote(shownTitleOf(plan)),
                parts: always,
              })}
            </span>{" "}
            <span className="text-muted">
              {t("It never includes an API key, an approval, your model settings, the conversation or the history.")}
            </span>
          </p>
          {optional.map(({ part, label, detail }) => (
            <Switch
              key={part}
              label={label}
              hint={(!options[part] && effectOfLeavingOut(part, options)) || detail}
              value={options[part] ?? false}
              onChange={(on) => setOptions({ ...options, [part]: on })}
            />
          ))}
          <Disclosure title={t("Exactly what it holds")}>
            <Contents plan={plan} options={options} />
          </Disclosure>
        </div>
        <div>
          <div className="flex gap-2">
            <input
              readOnly
              aria-label={t("Link")}
              value={ready ?? ""}
              onFocus={({ target }) => target.select()}
              className="field min-w-0 truncate text-muted"
            />
            <Button
              tone="primary"
              icon={isCopied ? Check : Copy}
              disabled={!ready}
              onClick={() => ready && copy(ready)}
            >
              {t("Copy link")}
            </Button>
          </div>
          <p role="status" className="mt-1.5 min-h-4 text-xs text-muted tabular-nums">
            {link.data &&
              joinTranslated([t("{count, number} characters.", { count: link.data.length }), isCopied && t("Copied.")])}
          </p>
        </div>
        {error && <Notice tone="error">{describeError(error)}</Notice>}
        {link.data && link.data.length > CHAT_LENGTH && (
          <Notice tone="warning">
            {Object.values(options).some(Boolean)
              ? t(
                  "Some chat apps cut off a link of more than {count, number} characters. Leave something out, or send Plan JSON as a file if it does not arrive whole.",
                  { count: CHAT_LENGTH },
                )
              : t(
                  "Some chat apps cut off a link of more than {count, number} characters. Send Plan JSON as a file if it does not arrive whole.",
                  { count: CHAT_LENGTH },
                )}
          </Notice>
        )}
        {THIS_COMPUTER.test(location.hostname) && (
          <Notice tone="info">
            {t(
              "This address is your own computer. Someone else opens the link by pasting it on the start page of their own Planvas.",
            )}
          </Notice>
        )}
      </div>
    </Modal>
  );
}

function effectOfLeavingOut(part: keyof LinkOptions, { outcomes }: LinkOptions): string | undefined {
  if (part === "outcomes") return t("The copy starts afresh.");
  return part === "documents" && outcomes
    ? t("If left out, the outcomes show as out of date in the copy, and may still quote from a document.")
    : undefined;
}

function Contents({ plan, options }: { plan: Plan; options: LinkOptions }) {
  return (
    <textarea
      readOnly
      aria-label={t("What the link holds")}
      rows={8}
      value={JSON.stringify(sharedPlan(plan, options), null, 2)}
      className="field h-auto font-mono text-xs"
    />
  );
}
