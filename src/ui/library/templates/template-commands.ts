import { Braces, FilePlus2, LayoutTemplate } from "lucide-react";
import { t } from "../../../base/i18n";
import { isTemplate, variablesOf } from "../../../plan/template";
import { type Command, refusedInPast } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { type TemplateForm, templateFormStoreOf } from "../../running/run/template-form";

const open = (form: TemplateForm) => (editor: Editor) => templateFormStoreOf(editor).setState({ form });

export const TEMPLATE_COMMANDS = {
  saveTemplate: {
    label: t("Save as template"),
    icon: LayoutTemplate,
    section: "Edit",
    aliases: t("export reuse"),
    applies: ({ plan }) => !isTemplate(plan) && plan.subtasks.length > 0,
    run: open("save"),
  },
  useTemplate: {
    label: t("Use template"),
    icon: FilePlus2,
    section: "Run",
    applies: ({ plan }) => isTemplate(plan),
    run: open("use"),
  },
  fillIn: {
    label: t("Fill in the variables"),
    icon: Braces,
    section: "Edit",
    whenWatched: false,
    applies: ({ plan }) => !isTemplate(plan) && variablesOf(plan).length > 0,
    run: refusedInPast(open("fill")),
  },
} satisfies Record<string, Command>;
