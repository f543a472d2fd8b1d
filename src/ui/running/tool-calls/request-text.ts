import type { ReactNode } from "react";
import { t } from "../../../base/i18n";
import type { ToolKind } from "../../../engine/journal/coding/events";
import { rich } from "../../kit/rich";

interface RequestText {
  asks(asker: ReactNode): ReactNode;
  /** What the request's `detail` is. */
  subject: string;
  /** Labels the button that allows the whole kind. Absent if the kind says too little to be allowed at once. */
  all?: string;
}

const OTHER: RequestText = { asks: (asker) => rich("{asker} asks to use a tool.", { asker }), subject: t("Details") };

const KINDS: Partial<Record<ToolKind, RequestText>> = {
  read: {
    asks: (asker) => rich("{asker} asks to read a file.", { asker }),
    subject: t("Path"),
    all: t("Allow reading anywhere in this plan"),
  },
  edit: {
    asks: (asker) => rich("{asker} asks to edit a file.", { asker }),
    subject: t("Path"),
    all: t("Allow edits anywhere in this plan"),
  },
  delete: {
    asks: (asker) => rich("{asker} asks to delete a file.", { asker }),
    subject: t("Path"),
    all: t("Allow deleting anywhere in this plan"),
  },
  move: {
    asks: (asker) => rich("{asker} asks to move a file.", { asker }),
    subject: t("Path"),
    all: t("Allow moving files anywhere in this plan"),
  },
  search: {
    asks: (asker) => rich("{asker} asks to search.", { asker }),
    subject: t("Search for"),
    all: t("Allow all searches in this plan"),
  },
  execute: {
    asks: (asker) => rich("{asker} asks to run a command.", { asker }),
    subject: t("Command"),
    all: t("Allow all commands in this plan"),
  },
  fetch: {
    asks: (asker) => rich("{asker} asks to fetch from the web.", { asker }),
    subject: t("Address"),
    all: t("Allow all fetches in this plan"),
  },
  switch_mode: {
    asks: (asker) => rich("{asker} asks to change its mode.", { asker }),
    subject: t("Details"),
  },
};

/** How the consent notice words a coding agent's request. */
export function requestTextOf(kind: string): RequestText {
  return (Object.hasOwn(KINDS, kind) && KINDS[kind as ToolKind]) || OTHER;
}
