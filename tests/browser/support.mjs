// A lab with its dashboard open in chromium, or with SSDLAB_BROWSER=firefox in Firefox.
// $CHROMIUM and $FIREFOX name other programs than those on PATH.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { chromium, firefox } from 'playwright-core';

import { startLab, until } from '../e2e/support/index.mjs';

const PATIENCE_MS = Number(process.env.SSDLAB_PATIENCE_MS ?? 60_000);

export const isFirefox = process.env.SSDLAB_BROWSER === 'firefox';
// Its driver cannot tell Firefox where to save a file.
const FIREFOX_DOWNLOADS = path.join(os.tmpdir(), `ssdlab-downloads-${process.pid}`);

function findProgram(name, chosen) {
  const places = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name));
  const found = chosen ?? places.find((place) => fs.existsSync(place));
  assert.ok(found, `there is no ${name} on PATH`);
  return found;
}

function launchFirefox() {
  fs.mkdirSync(FIREFOX_DOWNLOADS, { recursive: true });
  process.once('exit', () => fs.rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true }));
  return firefox.launch({
    // This channel drives an ordinary Firefox, over WebDriver BiDi.
    channel: 'moz-firefox',
    executablePath: findProgram('firefox-esr', process.env.FIREFOX),
    firefoxUserPrefs: { 'browser.download.folderList': 2, 'browser.download.dir': FIREFOX_DOWNLOADS },
  });
}

export function launchBrowser() {
  if (isFirefox) return launchFirefox();
  const executablePath = findProgram('chromium', process.env.CHROMIUM);
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

// A page of its own session. `page.problems` collects console errors and exceptions.
export async function newPage(browser, lab, options) {
  const context = await browser.newContext({ baseURL: lab.url, viewport: { width: 1360, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.problems = [];
  page.on('console', (line) => line.type() === 'error' && page.problems.push(`${line.text()} ${line.location().url}`));
  page.on('pageerror', (error) => page.problems.push(error.stack));
  return page;
}

export async function signIn(page, token) {
  await page.goto(`/#token=${token}`);
  await page.getByRole('status').getByText('Live').waitFor();
}

// As the Back button would, which is much quicker than loading the page anew.
export async function visit(page, path) {
  await page.evaluate((to) => {
    history.pushState(null, '', to);
    dispatchEvent(new PopStateEvent('popstate'));
  }, path);
  await page.waitForFunction(() => !document.querySelector('.loading'));
}

function assertNoProblems(page, expected) {
  const unexpected = page.problems.splice(0).filter((problem) => !expected?.test(problem));
  assert.deepEqual(unexpected, []);
}

// Gives {lab, check, step}. check(title, options?, body) is a subtest on a fresh page, signed in as
// options.role, that fails on any console error but those that match options.expected.
// step(title, body) is the same on one operator's page that all steps share, where refusals are expected.
export async function startDashboard(t, labOptions) {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const lab = await startLab(t, labOptions);
  const open = async ({ role = 'operator', ...options }) => {
    const page = await newPage(browser, lab, options);
    if (role) await signIn(page, lab.token(role));
    return page;
  };
  const check = (title, ...rest) =>
    t.test(title, async () => {
      const body = rest.pop();
      const { expected, ...options } = rest[0] ?? {};
      const page = await open(options);
      try {
        await body(page);
        assertNoProblems(page, expected);
      } finally {
        await page.context().close();
      }
    });
  let shared;
  const step = (title, body) =>
    t.test(title, async () => {
      // A step that fails may leave its page in any state.
      const page = shared ?? (await open({}));
      shared = undefined;
      await body(page);
      assertNoProblems(page, /status of 4\d\d/);
      shared = page;
    });
  return { lab, check, step };
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const link = (scope, name) => scope.getByRole('link', { name, exact: true });
export const panel = (page, name) => page.getByRole('region', { name, exact: true });
export const row = (scope, text) => scope.getByRole('row').filter({ hasText: text });
export const seen = (scope, text) => scope.getByText(text).first().waitFor();

// Presses the dialog's button, and waits for the dialog to go.
export async function confirm(page, verb) {
  await button(page.getByRole('dialog'), verb).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent('download'), control.click()]);
  const saved = await file.path();
  const place = isFirefox ? path.join(FIREFOX_DOWNLOADS, file.suggestedFilename()) : saved;
  const content = fs.readFileSync(place);
  fs.rmSync(place);
  return content;
}

export const eventually = (probe) => until(probe, String(probe), { timeoutMs: PATIENCE_MS });

export const randomReads = (method, settings) => ({
  method,
  tests: [{ id: 'read', kind: 'io', pattern: 'random', read_percent: 100, block: '4KiB', depth: 1, ...settings }],
});

export const fileOf = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
