// Runs the benchmarks: see docs/performance.md, and start them with ./dev bench.
import os from 'node:os';

import { measureAgent } from './agent.mjs';
import { measureDashboard } from './dashboard.mjs';
import { measureFleet, measureIngest, measureQueue } from './fleet.mjs';
import { measureBlockLayer, measureFreshData, measureLoads, measureSlowDevice } from './load.mjs';
import { measureLot } from './lots.mjs';
import { measureHeavyRequests, measureLongTest } from './pressure.mjs';
import { measureEndurance, measureIntegrity } from './qualification.mjs';
import { measureDemo, measureOneSlot, measureStore } from './runs.mjs';
import { missed } from './support/figures.mjs';
import { closeLabs } from './support/machine.mjs';
import { measureMix, measureRates } from './workloads.mjs';

const BENCHMARKS = {
  block: { measure: measureBlockLayer, title: 'loads through the block layer, against fio and a bare io_uring loop', needsRoot: true },
  mix: { measure: measureMix, title: 'a JESD219-style workload through the block layer, against fio', needsRoot: true },
  rates: { measure: measureRates, title: 'holding rates from 10 to 200,000 IOPS' },
  load: { measure: measureLoads, title: 'loads on a file in RAM, against a bare io_uring loop' },
  data: { measure: measureFreshData, title: 'making fresh random data, against fio' },
  device: { measure: measureSlowDevice, title: 'a device that is the bottleneck, against fio', needsRoot: true },
  agent: { measure: measureAgent, title: 'an agent with 24 drives', needsRoot: true },
  ingest: { measure: measureIngest, title: 'agents emptying their spools, against InfluxDB' },
  fleet: { measure: measureFleet, title: '10,000 drives on one daemon' },
  queue: { measure: measureQueue, title: 'queueing full runs on a whole fleet, and restarting' },
  heavy: { measure: measureHeavyRequests, title: 'the heaviest requests, alone and eight at once' },
  long: { measure: measureLongTest, title: 'ending, analysing and downloading very long tests' },
  lot: { measure: measureLot, title: 'a grouped comparison of 2,000 runs' },
  slot: { measure: measureOneSlot, title: 'eight drives on one slot, on a virtual clock' },
  integrity: { measure: measureIntegrity, title: 'making and checking pages, against fio' },
  endurance: { measure: measureEndurance, title: 'a simulated year of endurance' },
  demo: { measure: measureDemo, title: "the demo's six drives" },
  dashboard: { measure: measureDashboard, title: 'the dashboard in Chromium' },
  store: { measure: measureStore, title: 'stored size, comparisons, charts and analysis' },
};

const words = process.argv.slice(2);
const short = words.includes('--short');
const names = words.filter((word) => word !== '--short');

if (!names.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  const list = Object.entries(BENCHMARKS).map(([name, { title }]) => `  ${name.padEnd(10)} ${title}`);
  console.error(`Usage: ./dev bench [--short] [NAME...]\n\n${list.join('\n')}\n\n--short takes fewer rounds and smaller sizes.`);
  process.exit(names.includes('--help') ? 0 : 2);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => closeLabs().then(() => process.exit(1)));

console.log(`${os.cpus().length} cores of ${os.cpus()[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GiB, Linux ${os.release()}`);
for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
  const { measure, title, needsRoot } = BENCHMARKS[name];
  console.log(`\n${name}: ${title}`);
  try {
    if (needsRoot && process.getuid() !== 0) console.log('  skipped: loop devices need root');
    else await measure({ short });
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
console.log(`\n${Math.round(process.uptime())} s in all. Targets missed: ${missed.join('; ') || 'none of those measured'}.`);
