import { join } from "node:path";
import { systemClock } from "../../base/clock";
import { messageOf } from "../../base/text";
import { notebookKey } from "../../external/notebook/bookmark";
import { DamagedJournal, openJournal } from "../../external/notebook/damage";
import type { RecordLog } from "../../external/notebook/storage";
import { Review, type ReviewAnswer, type ReviewRequester } from "../../external/review/review";
import type { Submission } from "../../external/review/versions";
import { withFileLock } from "../file-lock";
import { makePrivateFolder } from "../files";
import type { Home } from "../home";
import { agentPlansFolder, type JournalFolder } from "../journal/journal-folder";
import { isAlive } from "./is-alive";
import { latestRows, type Row, reviewLog, reviewsFolder } from "./review-rows";

/** How many of a source's own reviews, and of other sources' unfinished ones, a submission is compared with. */
const MAX_CANDIDATES = 8;

interface OpenedReview {
  /** The key of the review's journal. */
  key: string;
  review: Review;
  /** Set if the submission can be answered without asking the user. */
  answer?: ReviewAnswer;
}

/** A project's reviews. Finds the review that a submission continues, or starts a new one. */
export class Reviews {
  private readonly folder: string;
  private readonly key: string;
  private readonly records: RecordLog<Row>;
  private readonly plans: JournalFolder;

  /** `source` identifies the submitter: a session's id, or a file's path. */
  constructor(
    home: Home,
    project: string,
    private readonly source: string,
    private readonly warn: (message: string) => void,
  ) {
    this.folder = reviewsFolder(home);
    this.key = notebookKey(project);
    this.records = reviewLog(home, this.key);
    this.plans = agentPlansFolder(home);
  }

  /** `newKey` is for the journal, if this is a new plan. */
  async ask(submission: Submission, requester: ReviewRequester, newKey: string): Promise<OpenedReview> {
    await makePrivateFolder(this.folder);
    return withFileLock(join(this.folder, this.key), async () => {
      const found = await this.find(submission);
      const key = found?.key ?? newKey;
      // Record the key first, so that a crash cannot leave a journal that its agent cannot find.
      await this.records.add({ key, source: this.source, pid: process.pid, since: Date.now() });
      if (found) return { ...found, answer: await found.review.ask(submission, requester) };
      return { key, review: await Review.start(this.plans.journal(key), systemClock, submission, requester) };
    });
  }

  /** Records that the agent has received the verdict. */
  answered(key: string, passed: boolean): Promise<void> {
    return this.records.add({ key, source: this.source, since: Date.now(), passed });
  }

  /** Closes the reviews left open by an agent that has proceeded without a verdict from Planvas. */
  async answeredElsewhere(): Promise<void> {
    const open = (await latestRows(this.records)).filter(({ source, passed }) => source === this.source && !passed);
    for (const row of open.slice(0, MAX_CANDIDATES)) {
      const review = await this.read(row);
      await review?.closeAsAnswered().finally(() => review.live.close());
    }
  }

  private async find(submission: Submission): Promise<OpenedReview | undefined> {
    const rows = await latestRows(this.records);
    const own = rows.filter(({ source }) => source === this.source);
    // An agent that was killed may come back under another name.
    const orphans = rows.filter((row) => row.source !== this.source && !row.passed && !isAlive(row));
    const opened = await Promise.all(
      [...own.slice(0, MAX_CANDIDATES), ...orphans.slice(0, MAX_CANDIDATES)].map((row) => this.open(row, submission)),
    );
    const candidates = opened.filter((candidate) => candidate !== undefined);
    const continued = candidates.filter(({ row, review }) => row.source === this.source && !review.supervision.closed);
    const chosen =
      candidates.find(({ relation }) => relation === "same") ??
      continued.find(({ relation }) => relation === "related") ??
      // A plan that was sent back may be completely rewritten.
      continued.find(({ row, review }) => row === own[0] && !isAlive(row) && !row.passed && review.awaitsAgent);
    for (const candidate of candidates) if (candidate !== chosen) candidate.review.live.close();
    return chosen && { key: chosen.row.key, review: chosen.review };
  }

  /** Returns undefined if the review is finished or unreadable. The user is then asked again. */
  private async open(row: Row, submission: Submission) {
    const review = await this.read(row);
    const closed = review?.supervision.closed;
    if (review && (!closed || (closed === "replaced" && !row.passed))) {
      return { row, review, relation: review.relationTo(submission) };
    }
    review?.live.close();
    return undefined;
  }

  /** Returns undefined if the journal is missing or damaged, or has no submission. */
  private async read({ key, source }: Row): Promise<Review | undefined> {
    try {
      const review = await openJournal(this.plans.journal(key), (journal) => Review.open(journal, systemClock));
      if (review?.live.state.supervision?.submissions) return review;
      review?.live.close();
    } catch (error) {
      this.warn(`An earlier review was set aside. ${messageOf(error)}`);
      if (error instanceof DamagedJournal) await this.records.add({ key, source, since: Date.now(), damaged: true });
    }
    return undefined;
  }
}
