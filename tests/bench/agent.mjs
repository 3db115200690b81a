// What an agent with 24 drives costs its bench.
import { attachLoopDevice } from '../e2e/support/disks.mjs';
import { MiB, sleep } from '../e2e/support/index.mjs';
import { atMost, median, report } from './support/figures.mjs';
import { bareSuite, fileInRam, inLab, peakResidentMiB, residentMiB, watchCpu } from './support/machine.mjs';

const DRIVES = 24;
const LOAD = { pattern: 'random', read_percent: 0, block: '4KiB', depth: 32, duration: '500ms' };

// Loop devices, because an agent has more to watch on them than on files.
function makeDrive(lab) {
  const device = attachLoopDevice(fileInRam(lab, 16 * MiB), 512);
  lab.onClose(device.detach);
  return device.path;
}

async function measureMemory(lab, agent, points) {
  const { method, tests } = bareSuite(LOAD, { sample_interval: '100ms' });
  const repeated = Array.from({ length: points }, (_, index) => ({ ...tests[0], id: `load-${index}` }));
  const runs = await lab.submit({ method, tests: repeated }, agent.drives);
  const readings = [];
  const timer = setInterval(() => readings.push(residentMiB(agent)), 100);
  try {
    for (const run of runs) await lab.finished(run);
  } finally {
    clearInterval(timer);
  }
  const quarter = (index) => median(readings.slice((index * readings.length) / 4, ((index + 1) * readings.length) / 4));
  report(`${DRIVES} loads at once: peak memory, buffers included`, peakResidentMiB(agent), 'MiB', atMost(64));
  report(`${DRIVES * points} loads: memory in the second quarter`, quarter(1), 'MiB');
  report(`${DRIVES * points} loads: memory in the last quarter`, quarter(3), 'MiB');
}

async function measurePause(lab, agent, seconds) {
  for (const run of await lab.submit(bareSuite(LOAD, { pause: '15m' }), agent.drives))
    await lab.untilRun(run, ({ waiting }) => waiting?.reason === 'pause');
  const cpuPercent = watchCpu(agent);
  await sleep(1000 * seconds);
  report(`${DRIVES} drives pausing`, cpuPercent(), '% of a core', atMost(1));
}

export function measureAgent({ short }) {
  return inLab(async (lab) => {
    const drives = Array.from({ length: DRIVES }, () => makeDrive(lab));
    const agent = await lab.startAgent({ drives, flags: ['--slots', DRIVES] });
    await measureMemory(lab, agent, short ? 4 : 24);
    await measurePause(lab, agent, short ? 6 : 15);
  });
}
