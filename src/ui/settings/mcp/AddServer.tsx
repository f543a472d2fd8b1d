import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { english } from "../../../base/format-message";
import { t } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import type { McpServer } from "../../../tools/mcp/server";
import { Button } from "../../kit/Button";
import { Form } from "../../kit/Form";
import { Notice } from "../../kit/Notice";
import { LabelledInput } from "../models/LabelledField";
import { addServer } from "./servers";

const BLANK = { url: "", token: "" };

export function AddServer({ onAdded }: { onAdded(server: McpServer): void }) {
  const [typed, setTyped] = useState(BLANK);
  const add = useMutation({
    mutationFn: () => addServer(typed.url, typed.token),
    onSuccess(server) {
      setTyped(BLANK);
      onAdded(server);
    },
  });
  return (
    <Form className="flex flex-col gap-2" onSubmit={() => add.isPending || add.mutate()}>
      <div className="grid items-end gap-2 sm:grid-cols-[3fr_2fr_auto]">
        <LabelledInput
          label={t("Server URL")}
          inputMode="url"
          spellCheck={false}
          autoCapitalize="none"
          placeholder={english("https://example.com/mcp")}
          value={typed.url}
          onChange={(url) => setTyped({ ...typed, url })}
        />
        <LabelledInput
          label={t("Token, if it needs one")}
          type="password"
          autoComplete="off"
          placeholder={t("Kept in this browser")}
          value={typed.token}
          onChange={(token) => setTyped({ ...typed, token })}
        />
        <Button type="submit" aria-disabled={add.isPending} className="justify-self-start">
          {add.isPending ? t("Connecting…") : t("Add server")}
        </Button>
      </div>
      {add.error && <Notice tone="error">{describeError(add.error)}</Notice>}
    </Form>
  );
}
