import { unzipSync } from "fflate";
import { decodeText } from "../../base/decode-text";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { type Consumers, childrenNamed, parseXml, UNPACKS_TOO_LARGE, type XmlElement } from "./xml";

/** For all the parts that are read. Pictures are never unpacked, so they do not count. */
const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;

interface Relationship {
  id: string;
  /** The last word of its URI, such as "styles". */
  type: string;
  /** A part's path, or an outside address. */
  target: string;
}

/** A .docx or .xlsx file: a zip archive of XML parts that refer to each other. */
export class OfficePackage {
  private unpackedBytes = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** The root element of a part, if the archive has it. */
  read(path: string | undefined, consumers?: Consumers): XmlElement | undefined {
    if (path === undefined) return undefined;
    const [part] = Object.values(
      unzipSync(this.bytes, {
        // The size is checked before unpacking. fflate never writes more than an entry declares.
        filter: ({ name, originalSize }) => {
          if (name.replaceAll("\\", "/").toLowerCase() !== path.toLowerCase()) return false;
          this.unpackedBytes += originalSize;
          if (this.unpackedBytes > MAX_UNPACKED_BYTES) throw new Refusal(UNPACKS_TOO_LARGE);
          return true;
        },
      }),
    );
    return part && parseXml(textOfPart(part, path), consumers);
  }

  /** What a part refers to. The empty path stands for the package itself. */
  relationshipsOf(path: string): Relationship[] {
    const listed = childrenNamed(this.read(path.replace(/[^/]*$/, "_rels/$&.rels")), "Relationship");
    return listed.map(({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => ({
      id: Id,
      type: Type.slice(Type.lastIndexOf("/") + 1),
      target: TargetMode === "External" ? Target : decodeURI(new URL(Target, `zip:/${path}`).pathname.slice(1)),
    }));
  }
}

export function targetOfType(relationships: readonly Relationship[], type: string): string | undefined {
  return relationships.find((relationship) => relationship.type === type)?.target;
}

function textOfPart(bytes: Uint8Array, path: string): string {
  try {
    return decodeText(bytes);
  } catch (cause) {
    // Not a `Refusal`: its advice to save as UTF-8 makes no sense here.
    throw new Error(msg("{path} is not text", { path }), { cause });
  }
}
