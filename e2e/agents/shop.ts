// A small project with a Spec Kit feature, and what the scripted model writes for each of its tasks.

export const TASK_FILE = "specs/001-checkout/tasks.md";

const exportsOf = (...modules: string[]) => modules.map((name) => `export * from "./${name}.js";\n`).join("");

const testOf = (names: string, body: string) => `import assert from "node:assert/strict";
import test from "node:test";
import { ${names} } from "../src/index.js";

${body}
`;

const README = "# Shop\n\nThe prices behind a tea shop. Amounts are whole pence.\n";

export const SHOP = {
  "package.json": `${JSON.stringify({ name: "shop", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  ".gitignore": ".env\n",
  "README.md": README,
  "src/index.js": exportsOf("cart"),
  "src/cart.js":
    "export const subtotal = (items) => items.reduce((sum, { price, count }) => sum + price * count, 0);\n",
  "test/cart.test.js": testOf(
    "subtotal",
    'test("a subtotal counts each item", () => assert.equal(subtotal([{ price: 450, count: 2 }]), 900));',
  ),
  "specs/001-checkout/spec.md": `# Feature Specification: Checkout

A customer sees what an order will cost before paying.

## User stories

- **US1.** I can enter a discount code. WELCOME10 takes 10% off the goods, and an unknown code is refused.
- **US2.** I see the cost of shipping: £3.95, or nothing if the goods come to £50 or more after the discount.
- **US3.** I get a receipt with the goods, the discount, the shipping and the total.

## Requirements

- **FR-001.** Amounts are whole pence. A half rounds up.
`,
  "specs/001-checkout/plan.md": `# Implementation Plan: Checkout

Plain ES modules with no dependencies, tested with node:test. Each rule is a pure function in a module of its own,
with its tests in test/. Whatever is public is exported from src/index.js.
`,
  [TASK_FILE]: `# Tasks: Checkout

## Phase 1: Foundation

- [ ] T001 Add percentages of pence in src/money.js

## Phase 2: Pricing rules

- [ ] T002 [P] [US1] Add discount codes in src/discounts.js
- [ ] T003 [P] [US2] Add shipping rates in src/shipping.js
- [ ] T004 [P] [US3] Format receipts in src/receipt.js

## Phase 3: Checkout

- [ ] T005 Write a failing test for an order in test/checkout.test.js
- [ ] T006 Price an order in src/checkout.js

## Phase 4: Polish

- [ ] T007 [P] Show a checkout in README.md
- [ ] T008 [P] Start CHANGELOG.md
`,
};

export interface Turn {
  files: Record<string, string>;
  summary: string;
}

const shipping = (comparison: string) =>
  `export const shippingFor = (goods) => (goods ${comparison} 5000 ? 0 : 395);\n`;

/** The turns of each session, by the first words of its task. */
export const TURNS: Record<string, Turn[]> = {
  "Add percentages": [
    {
      files: {
        "src/money.js": "export const percentOf = (pence, percent) => Math.round((pence * percent) / 100);\n",
        "src/index.js": exportsOf("cart", "money"),
        "test/money.test.js": testOf("percentOf", 'test("a half rounds up", () => assert.equal(percentOf(5, 10), 1));'),
      },
      summary: "Adds `percentOf`, which rounds to whole pence.",
    },
  ],
  // This task and the next add a line at the same place in src/index.js.
  "Add discount codes": [
    {
      files: {
        "src/discounts.js": `import { percentOf } from "./money.js";

const PERCENT_OFF = new Map([["WELCOME10", 10]]);

export function discountFor(goods, code) {
  if (code === undefined) return 0;
  if (!PERCENT_OFF.has(code)) throw new RangeError("Unknown code: " + code);
  return percentOf(goods, PERCENT_OFF.get(code));
}
`,
        "src/index.js": exportsOf("cart", "money", "discounts"),
        "test/discounts.test.js": testOf(
          "discountFor",
          `test("WELCOME10 takes a tenth off", () => assert.equal(discountFor(2000, "WELCOME10"), 200));
test("an unknown code is refused", () => assert.throws(() => discountFor(2000, "FREE"), RangeError));`,
        ),
      },
      summary: "Adds `discountFor`. WELCOME10 takes 10% off, and an unknown code throws.",
    },
  ],
  "Add shipping rates": [
    {
      files: {
        "src/shipping.js": shipping(">"),
        "src/index.js": exportsOf("cart", "money", "shipping"),
        "test/shipping.test.js": testOf(
          "shippingFor",
          `test("a small order pays for shipping", () => assert.equal(shippingFor(4999), 395));
test("shipping is free at exactly £50", () => assert.equal(shippingFor(5000), 0));`,
        ),
      },
      summary: "Adds `shippingFor`: £3.95, or free over £50.",
    },
    { files: { "src/shipping.js": shipping(">=") }, summary: "Adds `shippingFor`: £3.95, or free from £50." },
  ],
  "Format receipts": [
    {
      files: {
        "src/receipt.js": `export const receiptOf = (amounts) =>
  Object.entries(amounts).map(([label, pence]) => label + ": £" + (pence / 100).toFixed(2));
`,
      },
      summary: "Adds `receiptOf`, which writes a line in pounds for each amount.",
    },
  ],
  "Resolve a merge conflict": [
    { files: { "src/index.js": exportsOf("cart", "money", "discounts", "shipping") }, summary: "Keeps both exports." },
  ],
  "Write a failing test": [
    {
      files: {
        "test/checkout.test.js": testOf(
          "checkout",
          `test("a discount can bring an order below free shipping", () => {
  const receipt = checkout([{ price: 2600, count: 2 }], "WELCOME10");
  assert.deepEqual(receipt, ["Goods: £52.00", "Discount: £5.20", "Shipping: £3.95", "Total: £50.75"]);
});`,
        ),
      },
      summary: "Tests a whole order. It fails until `checkout` exists.",
    },
  ],
  "Price an order": [
    {
      files: {
        "src/checkout.js": `import { subtotal } from "./cart.js";
import { discountFor } from "./discounts.js";
import { receiptOf } from "./receipt.js";
import { shippingFor } from "./shipping.js";

export function checkout(items, code) {
  const goods = subtotal(items);
  const discount = discountFor(goods, code);
  const shipping = shippingFor(goods - discount);
  return receiptOf({ Goods: goods, Discount: discount, Shipping: shipping, Total: goods - discount + shipping });
}
`,
        "src/index.js": exportsOf("cart", "money", "discounts", "shipping", "checkout"),
      },
      summary: "Adds `checkout`, which applies the discount and then the shipping.",
    },
  ],
  "Show a checkout": [
    {
      files: { "README.md": `${README}\n    checkout([{ price: 2600, count: 2 }], "WELCOME10");\n` },
      summary: "Shows a call to `checkout` in the README.",
    },
  ],
  "Start CHANGELOG": [
    {
      files: { "CHANGELOG.md": "# Changelog\n\n- Checkout, with discount codes, shipping and a receipt.\n" },
      summary: "Starts a changelog with this feature.",
    },
  ],
};
