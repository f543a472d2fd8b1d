import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { useStore } from "zustand";
import { t } from "../../../base/i18n";
import { moveState } from "../../../browser/move-state";
import { Library } from "../../library/list/Library";
import { libraryQuery } from "../../library/list/queries";
import { Templates } from "../../library/templates/Templates";
import { ExampleGallery } from "./ExampleGallery";
import { importFile } from "./new-plans";

const MoveNotice = lazy(async () => ({ default: (await import("../../library/list/MoveNotice")).MoveNotice }));

/** A newcomer sees the examples first, and a returning user their own plans. */
export function PlansAndExamples() {
  const { data: plans } = useQuery(libraryQuery);
  const hasMoveNews = useStore(moveState, ({ left, stuck, offered, moved }) =>
    Boolean(left || stuck.length || offered || moved),
  );
  // Until the order is known, anything shown could move from under the pointer.
  if (!plans) return null;
  const isReturning = plans.length > 0 || hasMoveNews;
  return (
    <div className="mt-10 flex flex-col gap-6">
      {!isReturning && <ExampleGallery />}
      <Templates />
      <section aria-labelledby="library" className="flex flex-col gap-2">
        <h2 id="library" className="caption pl-1">
          {t("Your plans")}
        </h2>
        <Suspense>{hasMoveNews && <MoveNotice />}</Suspense>
        <Library importFile={importFile} />
      </section>
      {isReturning && <ExampleGallery />}
    </div>
  );
}
