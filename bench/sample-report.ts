const SENTENCES = [
  "The **second supplier** quoted $4.20 a unit, against $5 from the first, and can ship in three weeks.",
  "Demand grows by $g$ each month, so the stock that covers a quarter is \\(3d(1 + g)\\).",
  "Its [terms](https://supplier.test/terms) allow returns, but *only* for faults found within thirty days.",
  "Most of the delay is in customs, which nobody in the chain controls and which varies most in winter.",
  "We keep `reorder_point` in the settings, so that a buyer can change it without a release.",
];

/** A section of about 2 kB. Its formula, code and diagram differ from every other section's, so none is cached. */
function section(number: number): string {
  const paragraph = SENTENCES.join(" ");
  const rows = [1, 2, 3, 4].map((row) => `| Supplier ${row} | ${row * number} | $${row}.50 | Ships by sea |`);
  return [
    `## Section ${number}`,
    paragraph,
    SENTENCES.map((sentence) => `- ${sentence}`).join("\n"),
    `$$\nQ_{${number}} = \\sqrt{\\frac{2DS}{H}} + \\sum_{i=1}^{n} x_i\n$$`,
    ["| Name | Units | Price | Note |", "| --- | --: | --: | --- |", ...rows].join("\n"),
    number % 5 === 0
      ? `\`\`\`mermaid\nflowchart LR\n  A[Order ${number}] --> B{In stock?}\n  B -->|yes| C[Ship]\n  B -->|no| D[Buy] --> C\n\`\`\``
      : `\`\`\`python\ndef reorder(stock, demand):\n    # Three weeks of cover.\n    return max(0, demand * ${number} - stock)\n\`\`\``,
    paragraph,
  ].join("\n\n");
}

/** A report with everything that an answer can hold, in whole sections up to about `length` characters. */
export function sampleReport(length: number): string {
  const sections = Math.round(length / section(11).length);
  return Array.from({ length: sections }, (_, index) => section(index + 1)).join("\n\n");
}

export function sampleTable(rows: number): string {
  const row = (number: number) =>
    `| Company ${number} | Lyon | ${number * 7} | Makes pumps for farms.&#10;Founded in 1990. |`;
  return [
    "| Name | City | Staff | Summary |",
    "|-|-|-:|-|",
    ...Array.from({ length: rows }, (_, index) => row(index + 1)),
  ].join("\n");
}
