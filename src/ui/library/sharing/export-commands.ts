import {
  Braces,
  FileJson,
  FileText,
  Image,
  Link,
  ListChecks,
  type LucideIcon,
  Sheet,
  Spline,
  Workflow,
} from "lucide-react";
import { formatPercent } from "../../../base/format";
import { english } from "../../../base/format-message";
import { joinTranslated, t } from "../../../base/i18n";
import { download } from "../../../browser/download";
import { rasterise } from "../../../browser/rasterise";
import { toFilePlan } from "../../../engine/status/answer";
import type { WriteFormat } from "../../../formats/format-names";
import { exportedPlan } from "../../../sharing/exported-plan";
import { planFile } from "../../../sharing/plan-file";
import { type Command, hasSubtasks } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";
import { showToast } from "../../kit/toast";

export const [linkDialogOf, useLinkDialog] = editorStore({ open: false });

const renderSvg = async ({ plan }: Editor) => (await import("../../../sharing/canvas-svg")).canvasSvg(plan);

function formatExportCommand(
  label: string,
  icon: LucideIcon,
  to: WriteFormat,
  extension: string,
  type: string,
): Command {
  return {
    label,
    icon,
    section: "Export",
    applies: hasSubtasks,
    async run({ plan, live }) {
      const [{ exportPlan }, { describeLosses }] = await Promise.all([
        import("../../../formats/import-plan"),
        import("../../../formats/losses"),
      ]);
      const { text, lost } = exportPlan(exportedPlan(toFilePlan(live.state)), to);
      download(plan.name, extension, type, text);
      if (lost.length > 0)
        showToast({ text: joinTranslated([t("Exported."), describeLosses(lost), t("Plan JSON keeps everything.")]) });
    },
  };
}

export const EXPORT_COMMANDS = {
  exportJson: {
    label: t("Plan JSON"),
    icon: FileJson,
    section: "Export",
    run: ({ plan, live }) =>
      download(plan.name, "json", "application/json", new Blob(planFile(toFilePlan(live.state)))),
  },
  exportReport: {
    label: t("Report of the run"),
    icon: FileText,
    aliases: t("download markdown"),
    section: "Export",
    applies: hasSubtasks,
    async run({ plan, live }) {
      const { runReport } = await import("../../../sharing/run-report");
      download(plan.name, "report.md", "text/markdown", runReport(live.state));
    },
  },
  exportPng: {
    label: t("Picture of the plan"),
    icon: Image,
    aliases: t("download canvas image png"),
    section: "Export",
    applies: hasSubtasks,
    async run(editor) {
      const { png, scale } = await rasterise(await renderSvg(editor));
      download(editor.plan.name, "png", png.type, png);
      if (scale >= 0.95) return;
      showToast({
        text: t(
          "The plan is too large for one picture, so it was drawn at {share} of its size. For every detail, export Picture as SVG.",
          { share: scale < 0.01 ? `< ${formatPercent(0.01)}` : formatPercent(scale) },
        ),
      });
    },
  },
  exportSvg: {
    label: t("Picture as SVG"),
    icon: Spline,
    section: "Export",
    applies: hasSubtasks,
    run: async (editor) => download(editor.plan.name, "svg", "image/svg+xml", (await renderSvg(editor)).svg),
  },
  shareLink: {
    label: t("Share as a link"),
    icon: Link,
    section: "Export",
    run: (editor) => linkDialogOf(editor).setState({ open: true }),
  },
  exportMarkdown: formatExportCommand(t("Markdown checklist"), ListChecks, "markdown", "md", "text/markdown"),
  exportMermaid: formatExportCommand(t("Mermaid flowchart"), Workflow, "mermaid", "mmd", "text/plain"),
  exportCsv: formatExportCommand(t("Subtask list as CSV"), Sheet, "csv", "csv", "text/csv"),
  exportTaskMaster: formatExportCommand(english("Task Master"), Braces, "taskmaster", "tasks.json", "application/json"),
  exportAgentScope: formatExportCommand(
    english("AgentScope"),
    Braces,
    "agentscope",
    "agentscope.json",
    "application/json",
  ),
} satisfies Record<string, Command>;
