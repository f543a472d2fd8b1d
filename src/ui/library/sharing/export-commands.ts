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
      if (lost.length > 0) showToast({ text: `Exported. ${describeLosses(lost)} Plan JSON keeps everything.` });
    },
  };
}

export const EXPORT_COMMANDS = {
  exportJson: {
    label: "Plan JSON",
    icon: FileJson,
    section: "Export",
    run: ({ plan, live }) =>
      download(plan.name, "json", "application/json", new Blob(planFile(toFilePlan(live.state)))),
  },
  exportReport: {
    label: "Report as Markdown",
    icon: FileText,
    section: "Export",
    applies: hasSubtasks,
    async run({ plan, live }) {
      const { runReport } = await import("../../../sharing/run-report");
      download(plan.name, "report.md", "text/markdown", runReport(live.state));
    },
  },
  exportPng: {
    label: "Canvas as PNG",
    icon: Image,
    section: "Export",
    applies: hasSubtasks,
    async run(editor) {
      const { png, scale } = await rasterise(await renderSvg(editor));
      download(editor.plan.name, "png", png.type, png);
      if (scale >= 0.95) return;
      showToast({
        text: `The canvas is too large for one PNG, so it was drawn at ${scale < 0.01 ? "under 1%" : formatPercent(scale)} of its size. An SVG keeps every detail.`,
      });
    },
  },
  exportSvg: {
    label: "Canvas as SVG",
    icon: Spline,
    section: "Export",
    applies: hasSubtasks,
    run: async (editor) => download(editor.plan.name, "svg", "image/svg+xml", (await renderSvg(editor)).svg),
  },
  shareLink: {
    label: "Share as a link",
    icon: Link,
    section: "Export",
    run: (editor) => linkDialogOf(editor).setState({ open: true }),
  },
  exportMarkdown: formatExportCommand("Markdown checklist", ListChecks, "markdown", "md", "text/markdown"),
  exportMermaid: formatExportCommand("Mermaid flowchart", Workflow, "mermaid", "mmd", "text/plain"),
  exportCsv: formatExportCommand("CSV spreadsheet", Sheet, "csv", "csv", "text/csv"),
  exportTaskMaster: formatExportCommand("Task Master", Braces, "taskmaster", "tasks.json", "application/json"),
  exportAgentScope: formatExportCommand("AgentScope", Braces, "agentscope", "agentscope.json", "application/json"),
} satisfies Record<string, Command>;
