// Starts lockstep inspect and Chromium for a test. TestInspectInABrowser in cmd/lockstep prepares the game, and sets these variables.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

const {
  LOCKSTEP_COMMAND: command = "",
  LOCKSTEP_GAME: dir = "",
  LOCKSTEP_CHROMIUM: executablePath,
  LOCKSTEP_SCREENSHOTS: pictures,
} = process.env;

/** The limit of every wait, in milliseconds. Some wait for the compiler. */
const patience = 240_000;

export const gameFile = join(dir, "game.go");

/** Runs the command to its end, and throws unless it succeeds. */
export const lockstep = (/** @type {string[]} */ ...args) =>
  execFileSync(command, args, { cwd: dir, encoding: "utf8", timeout: patience, killSignal: "SIGKILL" });

/** Returns the number of the game's line that has a text. */
export function lineOf(/** @type {string} */ text) {
  const lines = readFileSync(gameFile, "utf8").split("\n");
  return lines.findIndex((line) => line.includes(text)) + 1;
}

/**
 * Waits for something that the command does, and kills the command if that takes too long.
 * @template T
 * @param {import("node:child_process").ChildProcess} server
 * @param {Promise<T>} event
 */
function orKill(server, event) {
  const timer = setTimeout(() => server.kill("SIGKILL"), patience);
  return event.finally(() => clearTimeout(timer));
}

async function readReport(/** @type {import("node:stream").Readable} */ output) {
  let printed = "";
  for await (const part of output.iterator({ destroyOnReturn: false })) {
    printed += part;
    if (printed.endsWith("}\n")) break;
  }
  return printed;
}

/**
 * Opens the page. The test fails if the command complains, or if the page throws, opens a dialog or asks for anything from elsewhere.
 * @param {import("node:test").TestContext} t
 * @param {string[]} args
 */
export async function inspect(t, ...args) {
  const server = spawn(command, ["inspect", ".", "--json", ...args], { cwd: dir, stdio: ["ignore", "pipe", "pipe"] });
  /** @type {string[]} */
  const trouble = [];
  server.stderr.on("data", (text) => trouble.push(String(text)));
  const ended = once(server, "exit");
  /** @type {import("playwright-core").Browser | undefined} */
  let browser;
  // The page goes first, since one that loses its server in the middle of a question may complain.
  t.after(async () => {
    try {
      await browser?.close();
    } finally {
      server.kill("SIGINT");
      await orKill(server, ended);
      server.stdout.destroy();
      server.stderr.destroy();
    }
    assert.notEqual(server.signalCode, "SIGKILL", "the command hung");
    assert.deepEqual(trouble, []);
  });
  const printed = await orKill(server, readReport(server.stdout));
  /** @type {{ url?: string }} */
  const { url } = JSON.parse(printed || "{}");
  assert.ok(url, `it printed no address: ${printed}${trouble.join("")}`);

  browser = await chromium.launch({
    executablePath,
    timeout: patience,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.on("pageerror", (error) => trouble.push(String(error)));
  page.on("dialog", (dialog) => trouble.push(`a dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(`a request for ${request.url()}`));
  page.on("console", (message) => message.text().includes("Content Security Policy") && trouble.push(message.text()));
  page.setDefaultTimeout(patience);
  await page.goto(url);
  await page.locator(".stage").waitFor(); // from here on the page takes keys and addresses
  return page;
}

/** @typedef {import("playwright-core").Page} Page */

export const row = (/** @type {Page} */ page, /** @type {string} */ path) => page.locator(`#rows [data-path=${JSON.stringify(path)}]`);
export const button = (/** @type {Page} */ page, /** @type {string} */ name) => page.getByRole("button", { name, exact: true });
export const showing = (/** @type {Page} */ page, /** @type {number} */ tick) => page.locator(`.stage[data-tick="${tick}"]`).waitFor();

/** Waits until something on the page has a text. */
export const sees = (/** @type {import("playwright-core").Locator} */ place, /** @type {string | RegExp} */ hasText) =>
  place.filter({ hasText }).first().waitFor();

/** Saves the page in two sizes and both themes, if LOCKSTEP_SCREENSHOTS names a directory. */
export async function photograph(/** @type {Page} */ page, /** @type {string} */ name) {
  for (const width of pictures ? [1920, 1280] : []) {
    for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
      await page.setViewportSize({ width, height: (width * 9) / 16 });
      await page.emulateMedia({ colorScheme });
      await page.waitForTimeout(400);
      await page.screenshot({ path: join(pictures ?? "", `${name}-${width}-${colorScheme}.png`) });
    }
  }
}
