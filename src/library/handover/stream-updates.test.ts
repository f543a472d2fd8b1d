import { expect, test } from "vitest";
import { StreamDecoder, StreamEncoder } from "./stream-updates";

test("a text is sent once, piece by piece, and a late receiver gets the whole of what is still running", () => {
  const active = new Set(["done", "a"]);
  const encoder = new StreamEncoder((target) => active.has(target));
  const [early, late] = [new StreamDecoder(), new StreamDecoder()];
  encoder.setText("done", "Over");
  active.delete("done");
  encoder.setText("a", "One");
  early.apply(encoder.take());
  expect(encoder.take()).toBeUndefined();

  encoder.setText("a", "One two");
  const piece = encoder.take();
  expect(piece.streams).toEqual([["a", 3, " two"]]);
  expect(early.apply(piece).streams).toEqual([["a", "One two"]]);
  expect(late.apply(piece).streams).toEqual([]);
  expect(late.apply(encoder.take(true)).streams).toEqual([["a", "One two"]]);

  encoder.setText("a", "Retried");
  expect(late.apply(encoder.take()).streams).toEqual([["a", "Retried"]]);
});

test("a status from the run's last host does not stay", () => {
  const [page, command] = [new StreamEncoder(() => true), new StreamEncoder(() => true)];
  const decoder = new StreamDecoder();
  page.setStatus("a", "Thinking");
  expect(decoder.apply(page.take()).statuses).toEqual([["a", "Thinking"]]);
  expect(decoder.apply(command.take(true)).statuses).toEqual([["a", ""]]);
});
