// biome-ignore-all lint/security/noDangerouslySetInnerHtml: the HTML comes from src/figures, which escapes the model's text.
import { Copy } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { t } from "../../../base/i18n";
import { copyText } from "../../../browser/clipboard";
import { languageNamed } from "../../../figures/code-languages";
import type { Figure } from "../../../figures/figure";
import { showError, showToast } from "../toast";
import { Scrolls } from "./Scrolls";
import { useDrawing } from "./use-drawing";

export function CodeBlock({ code, children, ...marks }: { code: string } & ComponentProps<"div">) {
  const copy = () => copyText(code).then(() => showToast({ text: t("Copied the code.") }), showError);
  return (
    <div className="code-block" {...marks}>
      <button type="button" aria-label={t("Copy code")} title={t("Copy code")} onClick={copy}>
        <Copy />
      </button>
      <pre>{children}</pre>
    </div>
  );
}

interface FigureProps {
  figure: Figure;
  isInline: boolean;
  /** More of its source is still to come. */
  isUnfinished: boolean;
  /** The source, as it is shown until the figure is drawn. */
  children: ReactNode;
}

export function FigureView({ figure, isInline, isUnfinished, children, ...marks }: FigureProps) {
  const isPlain = figure.kind === "code" && !languageNamed(figure.language);
  const drawing = useDrawing(isUnfinished || isPlain ? undefined : figure);
  const drawn = drawing?.html === undefined ? undefined : { dangerouslySetInnerHTML: { __html: drawing.html } };

  if (figure.kind === "code") {
    return (
      <CodeBlock code={figure.source} {...marks}>
        {drawn ? <code {...drawn} /> : children}
      </CodeBlock>
    );
  }
  if (!drawn) {
    if (isInline) return <span {...marks}>{children}</span>;
    return (
      <figure {...marks}>
        <CodeBlock code={figure.source}>{children}</CodeBlock>
        {drawing && (
          <figcaption>
            {figure.kind === "formula" ? t("This formula could not be drawn.") : t("This diagram could not be drawn.")}
          </figcaption>
        )}
      </figure>
    );
  }
  if (figure.kind === "formula") {
    return figure.display ? (
      <Scrolls as="span" label={t("Formula")} {...marks} {...drawn} />
    ) : (
      <span {...marks} {...drawn} />
    );
  }
  return (
    <figure {...marks}>
      <Scrolls label={t("Diagram")} {...drawn} />
      <details>
        <summary>{t("Diagram source")}</summary>
        <CodeBlock code={figure.source}>{children}</CodeBlock>
      </details>
    </figure>
  );
}
