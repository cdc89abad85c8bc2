// Tours of the pages in headless Chromium: node browser.cjs TOUR, with input.json beside it.
const assert = require("node:assert/strict");
const { chromium } = require("playwright-core");
const axe = require("axe-core");
const input = require("./input.json");

/* global document, window, getComputedStyle */

const LOOKS = [
  { colorScheme: "light", width: 1280 },
  { colorScheme: "dark", width: 360 },
];

/** Holds the page that is open to the rules of accessibility, in both themes and at both widths. */
async function audit(page) {
  await page.evaluate(axe.source);
  const backgrounds = new Set();
  for (const { colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const found = await page.evaluate(async () => {
      const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
      const { violations } = await window.axe.run({ runOnly, resultTypes: ["violations"] });
      const sticksOut = (it) => !it.closest(".markdown :is(pre, table)") && it.getBoundingClientRect().right > window.innerWidth + 1;
      return {
        background: getComputedStyle(document.body).backgroundColor,
        problems: [
          ...violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
          ...[...document.body.querySelectorAll("*")].filter(sticksOut).map((it) => `too wide: ${it.outerHTML.slice(0, 120)}`),
        ],
      };
    });
    assert.deepEqual(found.problems, [], `${page.url()}, ${colorScheme}`);
    backgrounds.add(found.background);
  }
  assert.equal(backgrounds.size, 2);
}

/** Presses Tab until the focus is on `target`, and then Enter. */
async function byKeyboard(page, target) {
  for (let presses = 0; !(await target.evaluate((it) => it === document.activeElement)); presses++) {
    assert(presses < 80, `Tab never reaches ${target}`);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

/** Fails if text that a user wrote became an element or a link that runs, or broke out of its place. */
async function assertNothingPlanted(page) {
  const planted = "[data-planted], [onerror], [onclick], img, a[href^='javascript' i], body > :not(header, main, script)";
  assert.deepEqual(await page.$$eval(planted, (all) => all.map((it) => it.outerHTML)), [], page.url());
  assert.equal(await page.locator("script").count(), 1, page.url());
  assert.equal(await page.locator(".post .body > :not(.markdown, details, p), details > .markdown + *").count(), 0, page.url());
}

const tours = {
  async world(page) {
    const { origin } = new URL(input.link);
    const link = (name) => page.getByRole("link", { name }).first();
    await page.goto(input.link);
    assert.equal(page.url(), `${origin}/`);
    await audit(page);
    for (const path of ["", "/issues", "/issues/1", "/pull/3", "/pull/3/files", "/blob/main/src/pager.py"]) {
      await page.goto(`${origin}/acme/app${path}`);
      await audit(page);
    }

    for (const name of ["Actions", "Slow on long lists", /^triage$/]) {
      await Promise.all([page.waitForEvent("load"), byKeyboard(page, link(name))]);
    }
    assert(await page.getByText("no label fits", { exact: true }).isVisible());
    assert(!(await page.locator(".ansi2").isVisible()));
    await byKeyboard(page, page.locator("summary", { hasText: "Read the report" }));
    assert.equal(await page.locator(".ansi2").innerText(), "found");
    await audit(page);

    const send = (path, secret, body) =>
      fetch(origin + path, { method: "POST", headers: { authorization: `Bearer ${secret}` }, body: JSON.stringify(body) });
    const comment = (body) => send("/repos/acme/app/issues/2/comments", input.token, { body });
    await page.goto(`${origin}/_ghsim/calls`);
    const opened = page.locator("#call-1 summary");
    await byKeyboard(page, opened);
    await comment("Seen at once");
    await page.locator(".call:first-child .consequences", { hasText: "Seen at once" }).waitFor();
    assert(await opened.evaluate((it) => it.parentElement.open && it === document.activeElement));
    await audit(page);
    await Promise.all([page.waitForEvent("load"), link("acme/app#2").click()]);
    await comment("**Also** at once");
    await page.locator(".post strong", { hasText: "Also" }).waitFor();

    const calls = await fetch(`${origin}/_sim/calls`, { headers: { authorization: `Bearer ${input.key}` } });
    assert.deepEqual((await calls.json()).filter((call) => call.via === "rest" && !call.actor), []);
    await send("/_sim/reset", input.key, {});
    await page.getByText("Seen at once").waitFor({ state: "detached" });
    await page.getByRole("button", { name: "Live" }).click();
    await page.getByRole("button", { name: "Paused" }).waitFor();
  },

  async planted(page) {
    await page.goto(input.link);
    const seen = new Set([page.url()]);
    let shown = 0;
    for (const address of seen) {
      await page.goto(address);
      await assertNothingPlanted(page);
      shown += Number((await page.textContent("main")).includes("<i data-planted>"));
      const links = await page.$$eval("a[href^='/']", (all) => all.map((it) => it.href.split("#")[0]));
      // The same kinds of page again at other commits would show nothing new.
      for (const it of links) if (!/\/(raw|commits)\/|\/tree\/(?!main)|\/log$|state=/.test(it)) seen.add(it);
    }
    assert(shown >= 15, `only ${shown} pages show the text`);
    const raw = await page.goto(new URL("/acme/app/raw/main/page.html", input.link).href);
    assert.match(raw.headers()["content-type"], /^text\/plain/);
  },

  async report(page) {
    await page.goto(input.link);
    assert(await page.getByText("Look for the marker first.").isVisible());
    const answer = page.locator(".log", { hasText: "Labelled" }).first();
    assert(!(await answer.isVisible()));
    await byKeyboard(page, page.locator("td[data-harness=quick] a"));
    await answer.waitFor();
    await page.$$eval("details", (all) => all.forEach((it) => (it.open = true)));
    await audit(page);
  },

  async rates(page) {
    await page.goto(input.link);
    const [track, interval, dot] = await Promise.all([".track", ".interval", ".dot"].map((it) => page.locator(it).boundingBox()));
    const places = [interval.x, dot.x + dot.width / 2, interval.x + interval.width];
    assert.deepEqual(places.map((x) => Math.round((100 * (x - track.x)) / track.width)), [15, 50, 85]);
    await audit(page);
  },

  async plantedReport(page) {
    await page.goto(input.link);
    await assertNothingPlanted(page);
    for (const place of [".grid th", ".case h3", ".problem", ".facts", ".written", ".call", ".log", ".diff", ".markdown"]) {
      assert((await page.locator(place).allTextContents()).some((text) => text.includes("<img data-planted")), place);
    }
  },
};

(async () => {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage();
    const trouble = [];
    const home = input.link.startsWith("file:") ? input.link : `${new URL(input.link).origin}/`;
    page.on("request", (request) => request.url().startsWith(home) || trouble.push(`fetched ${request.url()}`));
    page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("dialog", (dialog) => (trouble.push("a script ran"), dialog.dismiss()));
    await tours[process.argv[2]](page);
    assert.deepEqual(trouble, []);
  } finally {
    await browser.close();
  }
})();
