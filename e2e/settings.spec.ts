import { SearchServer } from "../src/testing/search-server";
import { expect, expectAccessible, test } from "./fixtures";

const radio = ({ page }, name) => page.getByRole("radio", { name, exact: true });

test("on a static host, Settings name what is wrong with an endpoint, and a slow click saves the mended key", async ({
  hosted,
  model,
  context,
}) => {
  const { page } = hosted;
  const alert = page.getByRole("alert");
  const enter = async (url, key) => {
    await page.getByLabel("Base URL").fill(url);
    await hosted.field("API key").fill(key);
    await hosted.field("API key").blur();
  };
  model.key = "the-right-key";
  await hosted.openSettings();
  await radio(hosted, "Other URL").check();
  await enter(model.url.replace("/v1", "/v2"), model.key);
  await expect(alert).toContainText(/No model API answers.*Check the base URL/);
  model.cors = false;
  await enter(model.url, "a-blocked-key");
  await expect(alert).toContainText(/blocks this page's origin.*planvas command/);
  model.cors = true;
  await enter(model.url, "a-wrong-key");
  await expect(alert).toContainText(/The models could not be listed.*refused the API key.*Check the key/);

  await page.mouse.click(5, 5);
  await page.keyboard.press("Escape");
  await expect(hosted.button("Keep editing")).toBeFocused();
  await expectAccessible(hosted);
  await page.keyboard.press("Enter");
  await hosted.field("Planner model").fill("big");
  await page.getByText("Limits", { exact: true }).click();
  await hosted.field("Context, in tokens").fill("128k");

  await hosted.field("API key").fill(model.key);
  await hosted.button("Save").hover();
  const before = await hosted.button("Save").boundingBox();
  await page.mouse.down();
  await expect(page.getByRole("combobox", { name: "Executor model" })).toBeVisible();
  expect(await hosted.button("Save").boundingBox()).toEqual(before);
  await page.mouse.up();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const saved = await page.evaluate(() => JSON.parse(localStorage.getItem("planvas.settings")));
  expect(saved).toMatchObject({ keys: { [model.url]: model.key }, settings: { contextTokens: 128_000 } });

  await hosted.openSettings();
  await page.getByRole("combobox", { name: "Executor model" }).waitFor();
  model.close();
  await hosted.button("Test connection").click();
  await expect(alert).toContainText(/Is the server running/);

  await test.step("searches go directly, and a service that is closed to pages says so", async () => {
    const services = await SearchServer.start();
    await services.standIn(context);
    const dialog = page.getByRole("dialog", { name: "Tools" });
    await hosted.button("Tools…").click();
    await radio(hosted, "Tavily").check();
    await hosted.button("Try it").click();
    await expect(dialog).toContainText("Tavily works");
    expect(services.searches.map(({ url }) => url)).toEqual(["https://api.tavily.com/search"]);
    await expect(dialog).toContainText("To let subtasks read whole pages too, start Planvas with the planvas command.");
    await expect(dialog.getByRole("switch")).toHaveCount(0);

    services.cors = false;
    await radio(hosted, "SearXNG").check();
    await page.getByLabel("SearXNG address").fill(services.url);
    await page.keyboard.press("Enter");
    await expect(dialog.getByRole("alert")).toContainText("does not let web pages call it (CORS)");
    services.cors = true;
    await page.reload();
    await hosted.openSettings();
    await hosted.button("Tools…").click();
    await hosted.button("Try it").click();
    await expect(dialog).toContainText("SearXNG works");
    services.close();
  });
});
