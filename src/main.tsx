import { loadLanguage } from "./browser/language";
import "./ui/kit/styles/index.css";

// The app's modules translate their labels as they load, so the language comes first.
void loadLanguage()
  .then(() => import("./ui/app/mount"))
  .then(
    ({ mount }) => mount(document.getElementById("root") as HTMLElement),
    (error: unknown) => {
      // The page explains, as it does when this script is the one that fails to load.
      document.getElementById("files-missing")?.removeAttribute("hidden");
      console.error(error);
    },
  );
