import { Refusal } from "../../../../../base/refusal";

/** A mistake in a call to the calculator. The model reads it, so it is never translated. */
export class InvalidCall extends Refusal {}
