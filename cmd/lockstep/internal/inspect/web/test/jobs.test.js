import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { button, gameFile, inspect, lineOf, lockstep, photograph, row, sees, showing } from "./rig.js";

const source = readFileSync(gameFile, "utf8");
// Before the next test, and not after the one that edits: its command would start another build while it is stopped.
beforeEach(() => writeFileSync(gameFile, source));

test("find which line took a unit's health", async (t) => {
  const page = await inspect(t);
  await sees(row(page, "motto"), "<img src=x onerror=alert(1)>");
  await page.keyboard.press("f");
  await page.locator("#find-path:focus").waitFor();
  await page.getByLabel("Field").fill("units[2].hp");
  await page.getByLabel("Condition").selectOption("<");
  await page.getByLabel("Value", { exact: true }).fill("90");
  await button(page, "Go to the first").click();
  await showing(page, 207);
  await sees(row(page, "units[2].hp").and(page.locator(".changed")), /87.*was 94/);
  await sees(page.locator(".events"), 'hit{unit: "cy", damage: 7}');
  await sees(page.locator(".events"), "hp left = 87");

  await page.locator("h1").click();
  await page.keyboard.press("Shift+ArrowRight");
  await showing(page, 267);
  await button(page, "Who wrote it").click();
  await sees(page.locator(".source .current"), "w.medic.hp += healing");
  await sees(page.locator(".origin"), /Written in tick 250.*87 → 89/);
  await page.keyboard.press("b");
  await showing(page, 207);
  await sees(page.locator(".source .current"), "u.hp -= amount");
  await sees(page.locator(".origin"), "94 → 87");
  await sees(page.locator(".stack"), new RegExp(`wound.*game.go:${lineOf("takes health")}.*attack.*step`));

  await page.keyboard.press("p");
  await sees(page.locator('.plot[aria-busy="false"]'), /87.*73 to 100/);
  await photograph(page, "health");

  await page.waitForURL(/#tick=207&select=units\[2\]\.hp&pin=units\[2\]\.hp$/);
  await page.reload();
  await showing(page, 207);
  await row(page, "units[2].hp").and(page.locator('[aria-selected="true"]')).waitFor();
  await row(page, "medic").getByRole("button", { name: "→ units[2]" }).click();
  await row(page, "units[2]").and(page.locator('[aria-selected="true"]')).waitFor();
  await page.getByLabel("Search the state").fill('"flo"');
  await row(page, "units[5].name").waitFor();

  await page.locator("h1").click();
  await page.keyboard.press("]");
  await page.keyboard.press("Space");
  await showing(page, 600);
});

test("go from a desync file to the guilty line", async (t) => {
  const page = await inspect(t, "match.desync");
  await showing(page, 120);
  await sees(page.getByLabel("First difference", { exact: true }), /first differ at tick 120/);
  await sees(page.locator(".row.difference"), /units\[\d+\]\.hp\d+ ≠ \d+/);
  assert.equal(await page.locator(".row.difference", { hasNotText: ".hp" }).count(), 0);
  await page.getByLabel("The game's picture").nth(1).waitFor();
  await button(page, "Run why").click();
  await sees(page.locator(".finding"), new RegExp(`game.go:${lineOf("depends on order")}: .*map-order.*confirmed by experiment`));
  await sees(page.locator(".source .current"), "range w.byName");
  await photograph(page, "desync");
});

test("change a constant and see where the match changes", async (t) => {
  const page = await inspect(t, "--ticks", "1500");
  await page.goto(`${page.url().split("#")[0]}#tick=1250&select=units[2].hp&pin=units[2].hp`);
  await sees(row(page, "units[2].hp"), /hp52/);

  writeFileSync(gameFile, source.replace("healing = 2", "healing = two"));
  await sees(page.getByLabel("Build error"), /the game does not build.*game\.go:\d+:\d+: undefined: two/s);
  await button(page, "Step back").click();
  await sees(row(page, "units[2].hp"), /hp50/);
  await button(page, "Step forward").click();

  // The tick lies past two keyframes of the old build, which must not be used.
  writeFileSync(gameFile, source.replace("healing = 2", "healing = 3"));
  await sees(page.getByLabel("First difference", { exact: true }), /The edit changes the match from tick 50.*medic\.hp 95 ≠ 96/);
  await sees(row(page, "units[2].hp"), /hp77/);
  await showing(page, 1250);
  await page.getByLabel("Build error").waitFor({ state: "hidden" });
  await sees(page.locator(".origin"), "74 → 77");
  await photograph(page, "edit");
});

test("alter an input and verify the saved replay", async (t) => {
  const page = await inspect(t, "online.replay");
  await sees(page.locator('[data-lane="Ping"]'), "160 ms");
  await sees(page.locator('[data-lane="Rollback"]'), "6 ticks");
  await page.keyboard.press("w");
  await page.locator("#whatif-player:focus").waitFor();
  await page.getByLabel("From tick").fill("20");
  await page.getByLabel("To tick").fill("40");
  await page.getByLabel("shield", { exact: true }).fill("maybe");
  await button(page, "Play with this input").click();
  await sees(page.getByRole("alert"), "shield: maybe does not fit the type bool");
  await page.getByLabel("shield", { exact: true }).fill("true");
  await button(page, "Play with this input").click();
  await sees(page.getByLabel("First difference", { exact: true }), /change the match from tick 27.*medic\.hp 93 ≠ 100/);
  await button(page, "tick 27").click();
  await sees(page.locator(".events"), "shield: true");

  await page.getByLabel("File name").fill("online.replay");
  await button(page, "Save as a replay").click();
  await sees(page.getByRole("alert"), "no file is ever overwritten");
  await page.getByLabel("File name").fill("shielded.replay");
  await button(page, "Save as a replay").click();
  await sees(page.getByRole("status"), "Saved shielded.replay");
  await button(page, "Differences").click();
  await photograph(page, "whatif");
  assert.match(lockstep("verify", ".", "shielded.replay"), /verified to tick 120/);
  assert.match(lockstep("dump", ".", "shielded.replay", "--tick", "30"), /units\[2\]\.hp = 100\n/);

  await page.getByLabel("From tick").fill("10");
  await page.getByLabel("dy", { exact: true }).fill("-128");
  await button(page, "Play with this input").click();
  await sees(page.getByLabel("First difference", { exact: true }), /up to tick 9, where “What if” ends.*fell off the <b>map<\/b>/);
  await page.getByLabel("File name").fill("fall.replay");
  await button(page, "Save as a replay").click();
  await sees(page.getByRole("status"), "Saved fall.replay");
  await page.getByLabel("First difference", { exact: true }).getByRole("button", { name: "Step panics at tick 10" }).click();
  await sees(page.locator(".source .current"), "fell off");
});
