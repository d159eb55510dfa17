// The built site, used as a visitor would use it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { Rules } from "scathe";
import { readPack } from "scathe/fs";

let errors: Error[];

test.beforeEach(async ({ page }) => {
  errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto("/");
  await expect(page.locator("[data-actor=hunter]")).toBeAttached();
});

test.afterEach(() => expect(errors).toEqual([]));

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const tick = async (page: Page) => Number((await page.getByTestId("tick").innerText()).slice(5));

async function passTicks(page: Page, ticks: number): Promise<void> {
  const until = (await tick(page)) + ticks;
  await expect.poll(() => tick(page)).toBeGreaterThanOrEqual(until);
}

async function placeOf(page: Page, actor: string): Promise<[number, number]> {
  const { x, y } = await page
    .locator(`[data-actor=${actor}]`)
    .evaluate((it) => it.getBoundingClientRect().toJSON());
  return [x, y];
}

/** Types over the first `old` in the open file. */
async function retype(page: Page, old: string, fresh: string): Promise<void> {
  await page.locator(".cm-content").press("ControlOrMeta+Home");
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type(old);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.keyboard.type(fresh);
}

/** Opens a fight in which the beasts stand still, so that a slow machine sees what a quick one does. */
async function calmFight(page: Page): Promise<void> {
  const stage = readFileSync("src/hunt/stage.ron", "utf8");
  const calm = stage.replaceAll('archetype: "', 'tags: ["core:state.passive"], archetype: "');
  const lasting = calm.replace('"hunt:deer",', '"hunt:deer", stats: {"core:max_health": 9000},');
  await page.evaluate(
    (it) => localStorage.setItem("scathe/hunt/scenarios/playground.ron", it),
    lasting,
  );
  await page.reload();
  await button(page, "Restart").click();
  await button(page, "Take control").click();
}

/** Fires at the deer, which has no weak spot, until a marker and this number show together. */
async function shootDeer(page: Page, number: string): Promise<void> {
  await page.mouse.move(...(await placeOf(page, "deer")));
  await page.keyboard.press("r");
  await passTicks(page, 45);
  const seen = page.waitForFunction(
    (text) =>
      document.querySelector(".marker") &&
      [...document.querySelectorAll(".number")].some((it) => it.textContent === text),
    number,
    { timeout: 20_000 },
  );
  await page.mouse.down();
  await seen;
  await page.mouse.up();
}

function nativeHash(scenario: string): string {
  const built = process.env.SCATHE;
  const cargo = built ? [] : ["run", "--quiet", "--package", "scathe-cli", "--"];
  const command = [...cargo, "run", scenario, "--format", "json"];
  const options = { cwd: "..", encoding: "utf8", maxBuffer: 1 << 26 } as const;
  return JSON.parse(execFileSync(built ?? "cargo", command, options)).hash;
}

test("a hit shows its marker and number, and an edit changes the number in the same fight", async ({
  page,
}) => {
  await calmFight(page);
  await shootDeer(page, "12");
  const before = await tick(page);

  await retype(page, "base: 12", "base: 37");
  await expect(page.getByText("New rules are live")).toBeVisible();
  await button(page, "Take control").click();
  await shootDeer(page, "37");
  expect(await tick(page)).toBeGreaterThan(before);
  await expect(panel(page, "Combat log")).toContainText("hits deer for 12");
});

test("a broken file shows its error on its line while the fight goes on", async ({ page }) => {
  await calmFight(page);
  const lines = readFileSync("../packs/hunt/data/abilities/rifle.ron", "utf8").split("\n");
  const line = 1 + lines.findIndex((it) => it.includes("hunt:bullet"));
  await retype(page, "hunt:bullet", "hunt:bulet");
  await expect(page.locator(`.note[data-line="${line}"]`)).toContainText(
    "did you mean `hunt:bullet`",
  );
  await expect(page.locator(".cm-lintRange-error")).toHaveText('"hunt:bulet"');
  await expect(page.getByRole("status")).toContainText("The last good rules keep running");

  await button(page, "Take control").click();
  await shootDeer(page, "12");
  await button(page, "Revert").click();
  await expect(page.locator(".note")).toHaveCount(0);
});

test("a fight and a village end on the hashes that the native command prints", async ({ page }) => {
  test.setTimeout(500_000); // The command may have to be built.
  const [fight, village] = ["hunt/scenarios/the_hunt", "village/scenarios/stew"].map((it) =>
    nativeHash(`packs/${it}.ron`),
  );
  await page.getByRole("link", { name: "Its tests" }).click();
  await expect(page.getByTestId("hash")).toHaveText(`${fight}`);
  // They are played one at a time, so only the full count shows that none has failed.
  const { scenarios } = Rules.load([readPack("../packs/hunt")]);
  const verdict = panel(page, "Scenarios").getByRole("heading");
  await expect(verdict).toHaveText(`${scenarios.length + 1} passed`); // With the playground's own.
  await page.getByRole("link", { name: "The village" }).click();
  await expect(page.getByTestId("hash")).toHaveText(`${village}`);
});

test("edits outlast a reload of the page, even broken ones, and are in the download", async ({
  page,
}) => {
  await button(page, "Hit harder").click();
  await button(page, "Make a typo").click();
  await page.reload();
  await expect(page.locator(".note")).toContainText("hunt:bulet");
  await passTicks(page, 5);
  await button(page, "Make a typo").click();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download pack").click(),
  ]);
  const zipped = Object.entries(unzipSync(readFileSync(await download.path())));
  const files = Object.fromEntries(
    zipped.map(([path, it]) => [path.replace("hunt/", ""), strFromU8(it)]),
  );
  expect(files["data/abilities/rifle.ron"]).toContain("base: 40");
  await expect(page.getByRole("status")).toContainText(Rules.load([{ files }]).hash.slice(0, 8));
});

test("the editor completes a field from the schema", async ({ page }) => {
  await retype(page, "predict: Presentation", "coold");
  await expect(page.getByRole("option", { name: /^cooldown/ }).first()).toBeVisible();
});

test("an actor, a hit and a refused press can each be explained", async ({ page }) => {
  await calmFight(page);
  await shootDeer(page, "12");
  for (let shot = 0; shot < 7; shot++) {
    await page.mouse.click(...(await placeOf(page, "deer")));
    await passTicks(page, 8);
  }
  await page.keyboard.press("4");
  await passTicks(page, 2);
  await page.keyboard.press("p");

  const inspector = panel(page, "Inspector");
  await button(page, "Why not").click();
  await expect(inspector).toContainText("rifle fire: cannot afford it (has 0, needs 1)");
  await button(page, "Stats").click();
  await expect(inspector).toContainText("Flat from staff40");
  await button(page, "State").click();
  await page.mouse.click(...(await placeOf(page, "deer")));
  await expect(inspector).toContainText("of 9000 health");
  await page.getByRole("button", { name: "hunter hits deer for 12" }).first().click();
  await expect(inspector).toContainText("Taken from health12");
});

test("time pauses, steps, and plays on from the past", async ({ page }) => {
  await calmFight(page);
  await passTicks(page, 10);
  const [early, start] = [await tick(page), await placeOf(page, "hunter")];
  await page.keyboard.down("d");
  await passTicks(page, 20);
  await page.keyboard.up("d");
  await passTicks(page, 10);
  await page.keyboard.press("p");
  const paused = await tick(page);
  expect((await placeOf(page, "hunter"))[0]).toBeGreaterThan(start[0] + 50);
  await button(page, "Step on").click();
  await expect.poll(() => tick(page)).toBe(paused + 1);

  while ((await tick(page)) > early)
    await page.getByRole("slider", { name: "Time" }).press("ArrowLeft");
  await button(page, "Take control").click();
  await expect.poll(() => tick(page)).toBeGreaterThan(early + 20);
  expect((await placeOf(page, "hunter"))[0]).toBeLessThan(start[0] + 25);
});

test("on a bad link a press is predicted before it is confirmed, and still hits", async ({
  page,
}) => {
  await calmFight(page);
  await page.getByRole("slider", { name: "Ping" }).fill("400");
  await page.getByRole("slider", { name: "Loss" }).fill("10");
  await button(page, "Take control").click();
  await passTicks(page, 80);
  await shootDeer(page, "12");
  const fate = page.locator(".fate");
  await expect(fate).toContainText(/rifle fire: predicted, confirmed( late)? after \d+ ms/);
  expect(Number(/\d+/.exec(await fate.innerText())?.[0])).toBeGreaterThanOrEqual(300);
});

test("the village tells its story, and an edit changes who knows what", async ({ page }) => {
  await page.getByRole("link", { name: "The village" }).click();
  await expect(panel(page, "Chronicle")).toContainText("Bram doubled over");
  await button(page, "Agnes").click();
  const blame = panel(page, "Who suspects whom");
  await expect(blame).toContainText("Agnes is ");
  await expect(blame).not.toContainText("Knows that Sib");
  await button(page, "Let Agnes see it").click();
  await expect(blame).toContainText("Knows that Sib poisoned Bram");
  await page.getByRole("slider", { name: "Time" }).press("Home");
  await expect(page.locator(".arrow")).toHaveCount(0);
});
