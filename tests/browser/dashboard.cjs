// Drives the dashboard in Chromium. `tests/cli/dashboard/browser.rs` fills the home and starts this. With SCREENSHOTS
// set to a folder, it saves a picture of each view there.

const assert = require("node:assert/strict");
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const { createInterface } = require("node:readline");
const { after, before, test } = require("node:test");
const axe = require("axe-core");
const { chromium } = require("playwright-core");

const { HIDDEN, HOME, HOSTILE, SCREENSHOTS } = process.env;
const VIEWS = ["", "fleet", "operator", "cost", "debug", "federation"];

let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
});
after(() => browser.close());

function chime(...words) {
  return JSON.parse(spawnSync("chime", [...words, "--json"], { encoding: "utf8" }).stdout);
}

/** Starts a dashboard and opens it. Both end with the test, which fails if the page had an error or an alert. */
async function open(t, home = HOME) {
  const server = spawn("chime", ["dashboard", "--no-open", "--json"], { env: { ...process.env, HOME: home } });
  const [line] = await once(createInterface(server.stdout), "line");
  const page = await (await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] })).newPage();
  page.setDefaultTimeout(15_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()));
  page.on("console", (message) => message.text().includes("Content Security") && problems.push(message.text()));
  t.after(async () => {
    server.kill();
    await page.context().close();
    assert.deepEqual(problems, []);
  });

  await page.clock.install();
  await page.goto(JSON.parse(line).url);
  const origin = page.url();
  assert.doesNotMatch(origin, /token/);
  const visit = async (view) => {
    await page.goto(origin + view);
    await page.waitForSelector("[data-pending]", { state: "detached" });
  };
  return { page, server, visit };
}

async function assertOnlyText(page) {
  const html = await page.content();
  assert.equal(await page.locator("main :is(img, script, b, i)").count(), 0);
  assert.ok(!html.includes(HIDDEN), "a credential is shown");
  assert.deepEqual(await page.locator(".error").allTextContents(), []);
}

/** Looks at a view in both themes, wide and narrow. */
async function examine(page, name) {
  await assertOnlyText(page);
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ["light", 1360],
    ["dark", 375],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}-${width}.png`, fullPage: true });
    const { violations } = await page.evaluate(() => globalThis.axe.run());
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id}: ${nodes[0].html}`),
      [],
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, `${name} overflows`);
  }
}

test("each view is accessible when it is empty", async (t) => {
  const { page, visit } = await open(t, fs.mkdtempSync(`${HOME}/empty`));
  for (const view of VIEWS) {
    await visit(view);
    await examine(page, `empty-${view || "review"}`);
  }
});

test("each view is accessible when it is full, and hostile text stays text", async (t) => {
  const { page, visit } = await open(t);
  const session = `session?id=${chime("briefing").results[0].attempts[0].session}`;
  for (const view of [...VIEWS, "item?id=P1", session]) {
    await visit(view);
    await page.locator("details").evaluateAll((all) => all.slice(0, 2).forEach((details) => (details.open = true)));
    await examine(page, `full-${view.split("?")[0] || "review"}`);
    if (!["cost", "debug"].includes(view)) assert.ok((await page.textContent("main")).includes("<img src=x"), view);
  }
  await visit("item?id=P1");
  assert.equal(await page.textContent(".diff .added .keyword"), "fn");
  assert.equal(await page.textContent(".diff .added:last-child td:last-child"), `// ${HOSTILE}`);

  await visit("fleet");
  await page.click("[data-key=scores] summary");
  await page.click("[data-key=scores] .copy");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await page.textContent(".command code"));
});

test("an export has every view and the diffs, and no action, script or request", async () => {
  chime("dashboard", "--export", "export.html");
  const page = await browser.newPage();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(`file://${HOME}/export.html`);
  await examine(page, "export");
  assert.equal(await page.locator("form, script, a:not([href^='#'])").count(), 0);
  assert.ok((await page.locator(".widget").count()) >= 25);
  assert.deepEqual([await page.locator(".diff").count(), requests.length], [4, 1]);
});

test("a refresh keeps a half-typed comment and the scroll position, and tells when chime has stopped", async (t) => {
  const { page, server } = await open(t);
  const comment = page.getByLabel("A comment on P3");
  await comment.fill("Half a tho");
  const top = async () => Math.round((await comment.boundingBox()).y);
  await page.evaluate(() => scrollTo(0, 300));
  const topBefore = await top();
  chime("tasks", "add", "Added elsewhere", "--research");
  await page.waitForTimeout(600);
  await page.clock.fastForward(35_000);
  await page.getByText("Added elsewhere").waitFor();
  await page.keyboard.type("ught");
  assert.deepEqual([await comment.inputValue(), await top()], ["Half a thought", topBefore]);

  server.kill();
  await once(server, "exit");
  await page.clock.fastForward(35_000);
  await page.getByText("chime does not answer").waitFor();
});

test("a layout is made with the pointer and the keyboard, and survives a restart", async (t) => {
  const first = await open(t);
  const { page } = first;
  await page.setViewportSize({ width: 1360, height: 1400 });
  await first.visit("fleet");
  const read = (shown) =>
    shown
      .locator(".widget:visible")
      .evaluateAll((all) => all.map(({ dataset }) => Object.values(dataset).join(" ").trim()));
  const original = await read(page);

  await page.getByLabel("Move Score trends").dragTo(page.locator("[data-key=scores] .body"));
  const corner = await page.getByLabel("Resize Score trends").boundingBox();
  await page.mouse.move(corner.x + 5, corner.y + 5);
  await page.mouse.down();
  await page.mouse.move(corner.x - 300, corner.y - 200);
  await page.mouse.up();
  await page.getByLabel("Move Needs attention").press("ArrowLeft");
  await page.keyboard.press("ArrowUp");
  await page.getByLabel("Resize Score board").press("ArrowDown");
  await page.getByLabel("Pin Disk").press("Enter");
  await page.getByLabel("Hide Branches").press("Enter");
  await page.getByRole("button", { name: "Show Branches" }).waitFor();
  await Promise.all([page.waitForResponse("**/action"), page.getByLabel("Theme").selectOption("dark")]);
  first.server.kill();

  const second = await open(t);
  await second.visit("fleet");
  const expected = [
    "disk 1 2",
    "trends 1 1",
    "attention 2 2",
    "scores 2 3",
    "findings 1 2",
    "at-risk 1 2",
    "commits 2 2",
  ];
  assert.deepEqual(await read(second.page), expected);
  assert.equal(await second.page.getAttribute("html", "data-theme"), "dark");
  await second.page.getByRole("button", { name: "Show Branches" }).click();
  await second.page.locator("[data-key=branches] summary").first().waitFor();
  await second.page.getByRole("button", { name: "Reset layout" }).click();
  await second.page.waitForSelector("[data-pinned]", { state: "detached" });
  assert.deepEqual(await read(second.page), original);
});

test("each action runs its command once, and shows the answer in place", async (t) => {
  const { page, visit } = await open(t);
  const card = (id) => page.locator(`[data-item][data-key^="${id} "]`).last();
  const act = async (place, name, tone = "good") => {
    await place.getByRole("button", { name }).dblclick();
    return place.locator(`output.${tone}`).textContent();
  };
  const decision = (id) => chime("review", "show", id).decision;
  const tasks = () => chime("tasks", "list").tasks;

  await card("P2").getByRole("textbox").fill(`--no ${HOSTILE}`);
  await act(card("P2"), "Reject");
  assert.deepEqual([decision("P2").state, decision("P2").comment], ["rejected", `--no ${HOSTILE}`]);
  assert.match(await act(card("P3"), "Retry", "bad"), /comment/);
  await card("P3").getByRole("textbox").fill("Again");
  await act(card("P3"), "Retry");
  assert.equal(decision("P3").state, "retried");

  await page.waitForSelector("#tasks :text('Write three')");
  chime("review", "reject", "P4");
  assert.match(await act(card("P4"), "Apply", "bad"), /no longer waits/);
  assert.ok(!fs.existsSync("app/four.rs"));

  await act(card("Q1"), "Approve");
  await act(card("Q2"), "Reject");
  assert.deepEqual(
    chime("mutations", "list", "--all").mutations.map(({ state }) => state),
    ["approved", "rejected"],
  );

  await act(page.locator("#tasks [data-key$=parked]"), "Clear");
  assert.ok(tasks().every(({ state }) => state !== "parked"));
  await page.getByLabel("A new task").fill(`New ${HOSTILE}`);
  await page.getByLabel("Its project").selectOption("lib");
  assert.match(await act(page.locator("#add-task"), "Add task"), /Added t-/);
  assert.deepEqual(
    tasks()
      .filter(({ text }) => text === `New ${HOSTILE}`)
      .map(({ project }) => project),
    ["lib"],
  );
  await assertOnlyText(page);
  assert.ok(await card("P2").locator("output.good").isVisible());

  await visit("");
  await card("P1").getByRole("link").click();
  await act(page.locator("main"), "Apply");
  assert.match(fs.readFileSync("app/one.rs", "utf8"), /fn main/);
});
