import { useStore } from "zustand";
import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { dismissMerge, mergeNews } from "../../../browser/merge-news";
import { navigate, planLink } from "../../editor/route";
import { Notice } from "../../kit/Notice";

export function MergeNotices() {
  return useStore(mergeNews, ({ news }) => news).map((news) => {
    const { title, copy } = news;
    const openCopy = (key: string) => {
      dismissMerge(news);
      navigate(planLink(key));
    };
    return (
      <Notice
        key={`${title} ${copy}`}
        banner
        tone={copy ? "warning" : "info"}
        actions={[copy !== undefined && { label: t("Open the copy"), onClick: () => openCopy(copy) }]}
        onDismiss={() => dismissMerge(news)}
      >
        {copy
          ? t("{name} was changed or deleted elsewhere, so the version that you had here is kept as a copy.", {
              name: quote(title),
            })
          : t("{name} was changed elsewhere meanwhile. Your edits are saved on top of those changes.", {
              name: quote(title),
            })}
      </Notice>
    );
  });
}
