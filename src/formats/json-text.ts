import { type ParseErrorCode, parse, printParseErrorCode, visit } from "jsonc-parser";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { checkEscapeLimit, checkJsonLimits, type JsonLimits } from "../plan/json-limits";

const LENIENT = { allowTrailingComma: true };

/** Strips the code fence around text that was copied from a chat, without changing line numbers. */
export function unfenced(typed: string): string {
  return typed.trimEnd().replace(/^(\s*)```\w{0,20}([\s\S]*)```$/, "$1$2");
}

/** Parses JSON, allowing comments and trailing commas. A syntax error is reported by line and column. */
export function readJsonText(typed: string, limits?: JsonLimits, firstLine = 1): unknown {
  const text = unfenced(typed);
  checkJsonLimits(text, limits);
  try {
    // The lenient parser is several times slower, and takes far more memory.
    return JSON.parse(text);
  } catch {
    return parseLeniently(text, firstLine);
  }
}

function parseLeniently(text: string, firstLine: number): unknown {
  checkEscapeLimit(text);
  let depth = 0;
  const deeper = () => void depth++;
  const shallower = () => void depth--;
  const onError = (code: ParseErrorCode, offset: number, length: number, line: number, column: number) => {
    const place = { line: line + firstLine, column: column + 1 };
    const cause = printParseErrorCode(code)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new Refusal(
      depth > 0 && text.slice(offset + length).trim() === "" && /expected|end of/.test(cause)
        ? msg(
            "It is not valid JSON: it ends too soon, at line {line}, column {column}. It may have been cut off; save it again.",
            place,
          )
        : msg("It is not valid JSON: {cause} at line {line}, column {column}. Correct it there.", { ...place, cause }),
    );
  };
  // Check for errors in a separate pass, since `parse` would continue past them.
  visit(
    text,
    { onObjectBegin: deeper, onArrayBegin: deeper, onObjectEnd: shallower, onArrayEnd: shallower, onError },
    LENIENT,
  );
  return parse(text, undefined, LENIENT);
}
