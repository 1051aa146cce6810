// Drives the playground in Chromium. It leaves screenshots in build/web/screenshots.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import { BUILD } from "../scripts/paths.ts";
import { bundledScenes, launch, serve } from "./support.ts";

const [browser, site] = await Promise.all([launch(), serve(`${BUILD}/playground`)]);
after(() => browser.close());

const DESKTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
const BALL =
  '{"version": 1, "title": "Ball", "world": {"gravity": [0, 0]}, "view": [[-5, -5], [5, 5]],\n"bodies": [\n{"name": "ball", "shapes": [\n{"circle": 1}]}]}';
const linkTo = (text: string): string => `#json=${deflateSync(text).toString("base64url")}`;

function drive(name: string, device: object, fragment: string, body: (page: Page) => Promise<void>): void {
  test(name, async () => {
    const page = await browser.newPage(device);
    const errors: string[] = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(`${site}/${fragment}`);
    await page.waitForSelector("#figures:has-text('step')");
    await body(page).finally(() => page.close());
    assert.deepEqual(errors, []);
  });
}

const shoot = (page: Page, name: string): Promise<Buffer> =>
  page.screenshot({ path: `${BUILD}/screenshots/${name}.png` });
const titled = (page: Page, title: string): Promise<unknown> =>
  page.waitForFunction((it) => document.getElementById("title")?.textContent === it, title);
const warned = (page: Page, text: string): Promise<unknown> =>
  page.waitForSelector(`:is(#notice, #problem):has-text("${text}")`);
const passes = (page: Page, name: string, axis: "x" | "y", least: number): Promise<unknown> =>
  page.waitForFunction((it) => playground.session!.scene.body(it.name)!.position[it.axis] > it.least, {
    name,
    axis,
    least,
  });

drive("the platformer is played by keys and mouse, paused and rewound", DESKTOP, "", async (page) => {
  await page.keyboard.down("ArrowRight");
  await passes(page, "hero", "x", 3.5);
  await page.keyboard.up("ArrowRight");
  await page.keyboard.down("Space");
  await passes(page, "hero", "y", 1.5);
  await page.click("#pause");
  const floor = await page.evaluate(() => playground.camera.toScreen({ x: 0.5, y: -0.5 }));
  await page.locator("#marks").click({ position: floor });
  assert.ok(
    await page.evaluate(() =>
      playground.session!.scene.world.portals.all.some((it) => it.world.portals.def(it).a.position.x < 9),
    ),
  );
  await shoot(page, "desktop");
  await page.locator("#timeline").fill("0");
  await page.waitForSelector("#figures:has-text('paused at step 0')");
  assert.equal(await page.evaluate(() => playground.session!.player!.position.x), 2.5);
});

drive("it is played by touch, and fits a phone", PHONE, "", async (page) => {
  const touch = await page.context().newCDPSession(page);
  const middle = async (control: string, id: number): Promise<{ x: number; y: number; id: number }> => {
    const box = (await page.locator(`[data-control=${control}]`).boundingBox())!;
    return { x: box.x + box.width / 2, y: box.y + box.height / 2, id };
  };
  await touch.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [await middle("right", 0), await middle("jump", 1)],
  });
  await Promise.all([passes(page, "hero", "x", 4), passes(page, "hero", "y", 1.5)]);
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await shoot(page, "phone");
  await page.tap("#edit");
  await shoot(page, "phone-editor");
  for (const id of ["scenes", "share", "timeline", "text"]) {
    const box = (await page.locator(`#${id}`).boundingBox())!;
    assert.ok(box.x + box.width <= PHONE.viewport.width && box.y + box.height <= PHONE.viewport.height, id);
  }
});

drive("every bundled scene runs", DESKTOP, "", async (page) => {
  for (const { name, text } of bundledScenes) {
    await page.selectOption("#scenes", name);
    await page.waitForFunction(() => playground.session!.scene.world.stepCount > 1);
    assert.equal(await page.inputValue("#text"), text);
    assert.ok(await page.isHidden("#notice"), name);
  }
  assert.ok(await page.evaluate(() => playground.session!.scene.world.stats().bodies > 20_000));
  await shoot(page, "crowd");
});

drive("a body is dragged, edited with errors in place, and shared", DESKTOP, linkTo(BALL), async (page) => {
  await titled(page, "Ball");
  await page.locator("#marks").hover();
  await page.mouse.down();
  await page.mouse.move(900, 360);
  await passes(page, "ball", "x", 2);
  await page.mouse.up();

  await page.click("#edit");
  await page.fill("#text", BALL.replace('"circle": 1', '"circle": 1,\n"frction": 0'));
  await warned(page, "frction");
  assert.match(await page.innerText("#problem"), /^Line [45]: /);
  assert.ok(await page.isVisible("#flaw"));
  await shoot(page, "desktop-editor");
  await page.fill("#text", BALL.replace('"ball",', '"ball"'));
  await warned(page, "Line 3");

  const markup = "<img src=x onerror=document.title=1> é";
  await page.fill("#text", BALL.replace("Ball", markup));
  await titled(page, markup);
  assert.ok(await page.isHidden("#problem"));
  await page.click("#share");
  await warned(page, "The link is");
  await page.reload();
  await titled(page, markup);
  assert.equal(await page.locator("main img").count(), 0);
});

drive(
  "files open, and huge or damaged input is refused while the page runs on",
  DESKTOP,
  "#scene=demo",
  async (page) => {
    const open = (name: string, buffer: Buffer): Promise<void> =>
      page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer });
    const follow = (fragment: string): Promise<string> => page.evaluate((it) => (location.hash = it), fragment);
    const saved = Buffer.from(await page.evaluate(() => [...playground.session!.scene.save()]));
    await open("ball.json", Buffer.from(`\uFEFF${BALL}`));
    await titled(page, "Ball");
    await open("huge.json", Buffer.alloc(2e6, " "));
    await warned(page, "too large");
    await follow(linkTo(BALL).slice(0, 40));
    await warned(page, "damaged");
    await follow(linkTo(" ".repeat(3e7)));
    await warned(page, "too large");
    await follow(linkTo(BALL.replace('"name": "ball"', '"repeat": {"count": [300, 300], "spacing": [3, 3]}')));
    await warned(page, "90,000 bodies");
    await open("cut.ledge", saved.subarray(0, 50));
    await page.waitForSelector("#notice.wrong:not(:has-text('too large'))");
    await titled(page, "Ball");
    await open("demo.ledge", saved);
    await titled(page, "One-way ledges, an elevator and a portal");
  },
);
