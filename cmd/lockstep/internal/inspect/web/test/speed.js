// Measures the page on a copy of Motes that has an hour.replay. docs/figures.md has the commands.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gameFile, inspect, photograph, sees } from "./rig.js";

/**
 * Times each move, from the event to the page's having the tick with its picture.
 * @param {import("./rig.js").Page} page
 * @param {number[]} ticks
 */
async function visit(page, ticks) {
  const times = await page.evaluate(async (ticks) => {
    const [stage, field] = [document.querySelector(".stage"), document.querySelector("input#tick")];
    if (!stage || !(field instanceof HTMLInputElement)) throw new Error("the page has not loaded");
    const times = [];
    for (const tick of ticks) {
      const began = performance.now();
      await new Promise((resolve) => {
        new MutationObserver((_, observer) => {
          if (stage.getAttribute("data-tick") === String(tick)) resolve(observer.disconnect());
        }).observe(stage, { attributes: true });
        field.value = String(tick);
        field.dispatchEvent(new Event("change"));
      });
      times.push(performance.now() - began);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return times.sort((a, b) => a - b);
  }, ticks);
  const at = (/** @type {number} */ share) => times[Math.floor(share * (times.length - 1))]?.toFixed(0);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms`;
}

async function timed(/** @type {string} */ what, /** @type {() => Promise<unknown>} */ work) {
  const began = performance.now();
  await work();
  console.log(`${what}: ${((performance.now() - began) / 1000).toFixed(2)} s`);
}

const scattered = (/** @type {number} */ offset) => Array.from({ length: 60 }, (_, i) => (offset + i * 83_719) % 216_000);

test("speed", async (t) => {
  const page = await inspect(t, "hour.replay");
  const go = (/** @type {string} */ hash) => page.goto(`${page.url().split("#")[0]}#${hash}`);
  await timed("measuring the hour", async () => {
    await page.getByText("Measuring the match").waitFor();
    console.log("any tick, meanwhile:", await visit(page, scattered(1)));
    await page.getByText("Measuring the match").waitFor({ state: "hidden" });
  });
  await timed("the first writer", () => go("tick=900&select=Tick").then(() => sees(page.locator(".origin"), "Written in tick 900")));
  await go("tick=5");
  console.log("any tick:", await visit(page, scattered(2)));
  await visit(page, [150_050]);
  const backwards = Array.from({ length: 100 }, (_, i) => 150_049 - i);
  console.log("a step back:", await visit(page, backwards));
  for (const path of ["Motes[3].Pos.X", "Players[1].Score", "Radius"]) {
    await go(`tick=200000&select=${path}`);
    await timed(`the last writer of ${path}`, async () => {
      await sees(page.locator(".subject"), path);
      await sees(page.locator(".origin"), /Written in|No tick has changed/);
    });
  }
  await timed("a plot of the hour", () => go("tick=3000&pin=Motes[3].Mass").then(() => page.locator('.plot[aria-busy="false"]').waitFor()));
  await go("tick=3000&select=Motes[0].Mass&pin=Motes[3].Mass");
  await sees(page.locator(".origin"), "Written in");
  await photograph(page, "motes");

  const file = join(dirname(gameFile), "player.go");
  const source = readFileSync(file, "utf8");
  t.after(() => writeFileSync(file, source));
  await go("tick=3000");
  await timed("an edit, at tick 3,000", async () => {
    writeFileSync(file, source.replace(/(ejectSpeed += )/, `$1${1 + Math.random()} * `));
    await sees(page.getByLabel("First difference", { exact: true }), "≠");
    await page.locator('.stage[data-tick="3000"] figure:nth-child(2) canvas').waitFor();
  });
});
