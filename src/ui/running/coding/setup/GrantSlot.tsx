import { lazy, Suspense, useEffect } from "react";
import { useEditor } from "../../../editor/editor";
import { grantRequestStoreOf, useGrantRequest } from "../../run/grant-request";
import { approveAndRun } from "../../run/run-commands";
import { copiesToRun } from "./copies-to-run";

const GrantDialog = lazy(async () => ({ default: (await import("./GrantDialog")).GrantDialog }));

/** Loads the dialog that allows work in a repository, when something asks for it. */
export function GrantSlot() {
  const editor = useEditor();
  const request = useGrantRequest((store) => store.request);
  useEffect(() => {
    if (copiesToRun.delete(editor.key)) editor.perform(approveAndRun);
    return () => grantRequestStoreOf(editor).setState({ request: undefined });
  }, [editor]);
  const close = () => grantRequestStoreOf(editor).setState({ request: undefined });
  return <Suspense>{request && <GrantDialog request={request} onClose={close} />}</Suspense>;
}
