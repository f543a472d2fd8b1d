import { t, translate } from "../../../base/i18n";
import { CODE_BOX_CLASSES, Verbatim } from "./Verbatim";

const scrollToEnd = (element: HTMLElement | null) => void element?.scrollTo(0, element.scrollHeight);

/** What a failed program printed, scrolled to its end, where the cause usually is. */
export function ProgramOutput({ label, text }: { label: string; text: string }) {
  return (
    <section
      ref={scrollToEnd}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus.
      tabIndex={0}
      dir="ltr"
      className={`${CODE_BOX_CLASSES} mt-1.5 max-h-[20dvh] max-w-4xl overflow-y-auto`}
    >
      <Verbatim text={text} />
    </section>
  );
}

/** A failure in a repository: its first line is the message, and any others are a program's output. */
export function FailureWithOutput({ text }: { text: string }) {
  const [message, ...output] = translate(text).split("\n");
  return (
    <>
      {message}
      {output.length > 0 && <ProgramOutput label={t("Output")} text={output.join("\n")} />}
    </>
  );
}
