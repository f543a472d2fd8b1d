import { readFile } from "node:fs/promises";
import { layered, plan } from "../src/testing/build-plan";
import { EditorPage } from "../src/testing/editor-page";
import { expect, expectAccessibleInEveryLook, expectArrows, expectStates, test } from "./fixtures";

const dialogOf = ({ page }) => page.getByRole("dialog", { name: "Share as a link" });
const copiesIn = ({ page }) =>
  page.getByRole("region", { name: "Your plans" }).getByRole("link", { name: /Test plan/ });

async function choose(editor, item) {
  await editor.button("Export").click();
  if (item.endsWith("SVG")) await editor.page.getByRole("menuitem", { name: "Other formats" }).click();
  await editor.page.getByRole("menuitem", { name: item }).click();
}

async function exported(editor, item) {
  const downloading = editor.page.waitForEvent("download");
  await choose(editor, item);
  return readFile(await (await downloading).path());
}

async function linkIn(editor) {
  await expect(editor.field("Link")).toHaveValue(/#\/shared\/1\./);
  return editor.field("Link").inputValue();
}

/** A PNG's size, and how many of its pixels are as dark as text. */
function inspect({ page }, png) {
  return page.evaluate(async (data) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data: bytes } = context.getImageData(0, 0, width, height);
    let dark = 0;
    for (let at = 0; at < bytes.length; at += 4) if (bytes[at + 1] < 80 && bytes[at + 3] > 0) dark++;
    return { width, height, dark };
  }, png.toString("base64"));
}

test("a run leaves as a report, as an SVG whose text stays in its cards, as a PNG of that, and as a link", async ({
  editor,
  model,
  browser,
  context,
  host,
}) => {
  const { page } = editor;
  const names = [
    '</text> & "W" <script>\u0007',
    "比较三个数据库在过滤、运维和扩展方面的表现，并给出结论。".repeat(3),
    "WM".repeat(90),
    "Сравнить широкие возможности трёх систем управления базами данных",
  ];
  await editor.import(
    plan("a>b a>c a>d", Object.fromEntries([..."abcd"].map((id, index) => [id, { name: names[index] }]))),
  );
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Outcome of merge");
  expect(`${await exported(editor, "Report of the run")}`).toMatch(
    /## Answer\n\nOutcome of merge[\s\S]*\| In all \| 5 \|/,
  );

  const svg = await exported(editor, "Picture as SVG");
  const viewer = await context.newPage();
  await viewer.goto(`data:image/svg+xml;base64,${svg.toString("base64")}`);
  await expect(viewer.locator(".subtask")).toHaveCount(4);
  await expect(viewer.locator("parsererror, script, foreignObject")).toHaveCount(0);
  const drawn = await viewer.evaluate(async () => {
    await document.fonts.ready;
    const ends = [...document.querySelectorAll(".subtask text")]
      .map((text) => text.getBBox())
      .map(({ x, width }) => x + width);
    const { width, height } = document.documentElement.viewBox.baseVal;
    return { width, height, furthest: Math.max(...ends), font: [...document.fonts][0].status };
  });
  await viewer.close();
  expect(drawn.font).toBe("loaded");
  expect(drawn.furthest).toBeLessThan(244);

  const png = await inspect(editor, await exported(editor, "Picture of the plan"));
  expect(png).toMatchObject({ width: drawn.width * 2, height: drawn.height * 2 });
  expect(png.dark).toBeGreaterThan(5000);

  await test.step("a canvas too large for a PNG is scaled to fit, and the user is told", async () => {
    await editor.goToLibrary();
    const wide = layered(2, 2);
    await editor.import({
      ...wide,
      subtasks: wide.subtasks.map((subtask, index) => ({ ...subtask, position: { x: index * 8000, y: 0 } })),
    });
    const { width, dark } = await inspect(editor, await exported(editor, "Picture of the plan"));
    expect(width).toBeGreaterThan(16_000);
    expect(width).toBeLessThanOrEqual(16_384);
    expect(dark).toBeGreaterThan(0);
    await expect(editor.page.getByText(/drawn at 67% of its size/)).toBeVisible();
  });

  await test.step("a link copied by keyboard gives someone else one copy, which waits for their approval", async () => {
    const before = model.order.length;
    await editor.goToLibrary();
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await editor.import(plan("a>b"));
    const release = model.hold("b");
    await editor.button("Approve and run").click();
    await expectStates(editor, { a: "DONE", b: "IN_PROGRESS" });
    await editor.button("Export").press("Enter");
    await page.getByRole("menuitem", { name: "Share as a link" }).press("Enter");
    await expect(dialogOf(editor)).toBeFocused();
    await linkIn(editor);
    await expect(dialogOf(editor)).toContainText("This address is your own computer");
    await editor.button("Copy link").press("Enter");
    await expect(dialogOf(editor)).toContainText("Copied.");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await page.keyboard.press("Escape");
    await expect(editor.button("Export")).toBeFocused();
    release();

    const other = new EditorPage(await browser.newPage());
    await other.page.goto(link);
    await expect(other.page.getByRole("alert")).toContainText("paste it on the start page of your own Planvas");
    const theirs = link.replace(/^[^#]*/, host.publish("/theirs/"));
    await other.page.goto(theirs);
    await expectStates(other, { a: "DONE", b: "TODO" });
    await expect(other.page.getByText("your own copy of a shared plan")).toBeVisible();
    await expect(other.page).toHaveURL(/#\/plan\/[\w-]+$/);
    await expect(other.button("Approve and run")).toBeVisible();
    await other.page.reload();
    await expectArrows(other, "a>b");
    await other.goToLibrary();
    await other.page.goto(theirs);
    await expectArrows(other, "a>b");
    await other.page.goBack();
    await expect(copiesIn(other)).toHaveCount(1);
    expect(model.order.slice(before)).toEqual(["a", "b"]);
    await other.page.close();
  });

  await test.step("on another host, the link opens when it is pasted on the start page", async () => {
    const elsewhere = host.publish("/a/folder/");
    await page.goto(elsewhere);
    await editor.field("Goal").press("ControlOrMeta+V");
    await expectArrows(editor, "a>b");
    expect(page.url()).toContain(`${elsewhere}#/plan/`);
  });

  await test.step("a link says what it holds and when it is long, and a cut one changes nothing", async () => {
    await editor.goToLibrary();
    const text = Array.from({ length: 1500 }, (_, index) => index ** 3).join(" ");
    await editor.import({
      ...plan("a>b", { a: { state: "DONE", outcome: "Found" } }),
      attachedDocuments: [{ name: "figures.txt", text }],
    });
    await choose(editor, "Share as a link");
    const link = await linkIn(editor);
    await expect(dialogOf(editor)).toContainText("It includes the goal and 2 subtasks.");
    await expect(page.getByRole("switch", { name: "Include 1 outcome" })).toBeChecked();
    await expect(dialogOf(editor)).not.toContainText("chat apps");
    await page.getByRole("switch", { name: "Include 1 attached document" }).check();
    await expect(dialogOf(editor)).toContainText("Some chat apps cut off a link");
    await expectAccessibleInEveryLook(editor);

    await page.goto(link.slice(0, -41));
    await expect(page.getByRole("alert")).toContainText("It was cut short: 40 characters are missing");
    await expectAccessibleInEveryLook(editor);
    await editor.button("See your plans").click();
    await expect(copiesIn(editor)).toHaveCount(2);
  });
});
