import { createStore } from "zustand";
import { t } from "../../../base/i18n";
import { describeError, quote } from "../../../base/text";
import { pickFiles } from "../../../browser/pick-files";
import type { AttachedDocument } from "../../../plan/background";

const ACCEPTED = ".txt,.md,.markdown,.csv,.tsv,.pdf,.docx,.xlsx,text/*";

/** Reads files one at a time and passes the documents of each to `attach`. A failed file is reported and the queue continues. */
export class DocumentQueue {
  readonly view = createStore<{ reading?: string; problems: string[]; warnings: string[] }>(() => ({
    problems: [],
    warnings: [],
  }));
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly attach: (documents: AttachedDocument[]) => Promise<void>) {}

  pick = (): void => pickFiles(ACCEPTED, this.add);

  /** Accepts any file, since source code has too many extensions to list. */
  pickAny = (): void => pickFiles("", this.add);

  add = (files: readonly File[]): void => {
    this.dismiss();
    for (const file of files) this.queue = this.queue.then(() => this.read(file));
  };

  dismiss = (): void => this.view.setState({ problems: [], warnings: [] });

  /** Waits for the queued files, and returns whether all of them were attached. */
  async settled(): Promise<boolean> {
    const { problems } = this.view.getState();
    await this.queue;
    return this.view.getState().problems.length <= problems.length;
  }

  private async read(file: File): Promise<void> {
    this.view.setState({ reading: t("Reading {name}", { name: file.name }) });
    try {
      const [{ checkDocumentSize, readDocuments, readingStatus }, { loadPdfJs }] = await Promise.all([
        import("../../../formats/read-document"),
        import("../../../browser/pdfjs"),
      ]);
      checkDocumentSize(file.size);
      const onPage = (page: number, pages: number) =>
        this.view.setState({ reading: readingStatus(file.name, page, pages) });
      const onWarning = (warning: string) =>
        this.view.setState(({ warnings }) => ({ warnings: [...warnings, warning] }));
      const bytes = new Uint8Array(await file.arrayBuffer());
      await this.attach(await readDocuments(file.name, bytes, loadPdfJs, onPage, onWarning));
    } catch (error) {
      const problem = t("{name} could not be attached. {cause}", {
        name: quote(file.name),
        cause: describeError(error),
      });
      this.view.setState(({ problems }) => ({ problems: [...problems, problem] }));
    }
    this.view.setState({ reading: undefined });
  }
}
