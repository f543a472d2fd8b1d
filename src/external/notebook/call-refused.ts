import { Refusal } from "../../base/refusal";

/** A refusal that only the calling agent reads, so its words are never translated. */
export class CallRefused extends Refusal {}
