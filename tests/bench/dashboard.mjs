// How soon a comparison of 12 full runs is drawn, and how smooth the lab page is with 500 busy drives.
import fs from 'node:fs';

import { launchBrowser, newPage, signIn } from '../browser/support.mjs';
import { percentile, report } from './support/figures.mjs';
import { inLab } from './support/machine.mjs';

const SCREEN = { viewport: { width: 1920, height: 1080 } };
const LOADS = 5;
const SCROLL_MS = 10_000;
const PROFILES = fs.readdirSync(new URL('../../configs/profiles', import.meta.url)).map((file) => file.split('.')[0]);

const profiles = (count) => Array.from({ length: count }, (_, index) => PROFILES[index % PROFILES.length]);

// In the page: the time since navigation began at which every table and chart on the screen is painted.
function noteWhenDrawn() {
  const isOnScreen = (element) => element.getBoundingClientRect().top < innerHeight;
  const isFilled = (element) => element.querySelector('canvas, .bars, tbody tr');
  window.drawnAt = new Promise((resolve) => {
    const look = () => {
      const parts = [...document.querySelectorAll('figure, .report-frame')].filter(isOnScreen);
      if (parts.length > 0 && parts.every(isFilled)) requestAnimationFrame(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    look();
  });
}

async function measureComparison(lab, page) {
  const { drives } = await lab.startAgent({ simulate: profiles(12) });
  const runs = await lab.submit('review-2018', drives);
  for (const run of runs) await lab.finished(run);
  await page.addInitScript(noteWhenDrawn);
  for (const section of ['headline', 'random', 'degradation', 'all']) {
    const times = [];
    for (let load = 0; load < LOADS; load++) {
      await page.goto(`/compare?runs=${runs.map(({ id }) => id)}&section=${section}`);
      times.push(await page.evaluate(() => window.drawnAt));
    }
    report(`12 full runs, section ${section}: drawn after`, times, 'ms');
  }
}

// In the page: scrolls a little with each frame, and gives the times between frames.
async function scrollFor(milliseconds) {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const start = await nextFrame();
  const gaps = [];
  for (let last = start; last - start < milliseconds;) {
    scrollBy(0, 20);
    gaps.push((await nextFrame()) - last);
    last += gaps.at(-1);
  }
  return gaps;
}

async function measureLabPage(lab, page) {
  for (let bench = 1; bench <= 10; bench++) {
    const flags = ['--simulation-speed', 1];
    const { drives } = await lab.startAgent({ bench: `bench-${bench}`, simulate: profiles(50), flags });
    await lab.submit('review-2018', drives);
  }
  await page.goto('/');
  await page.getByText('500 of 500').waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const gaps = await page.evaluate(scrollFor, SCROLL_MS);
  const { metrics } = await devtools.send('Performance.getMetrics');
  const busySeconds = metrics.find(({ name }) => name === 'TaskDuration').value;
  report("500 busy drives, scrolling: the page's main thread", (100_000 * busySeconds) / SCROLL_MS, '% of a core');
  report('500 busy drives, scrolling: frames', (1000 * gaps.length) / SCROLL_MS, 'a second');
  report('500 busy drives, scrolling: between frames, 99th percentile', percentile(gaps, 0.99), 'ms');
  report('500 busy drives, scrolling: between frames, longest', percentile(gaps, 1), 'ms');
}

export async function measureDashboard() {
  for (const measure of [measureComparison, measureLabPage]) {
    await inLab(async (lab) => {
      const browser = await launchBrowser();
      lab.onClose(() => browser.close());
      const page = await newPage(browser, lab, SCREEN);
      await signIn(page, lab.token('viewer'));
      await measure(lab, page);
      if (page.problems.length > 0) throw new Error(page.problems.join('\n'));
    });
  }
}
