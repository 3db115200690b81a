// A mixed workload against fio, and how well rates are held.
import { GiB } from '../e2e/support/index.mjs';
import { alternate, atLeast, atMost, report, within } from './support/figures.mjs';
import { fileInRam, inLab } from './support/machine.mjs';
import { against, deviceInRam, each, FIO_BATCHING, jobByFio, testByAgent } from './support/peers.mjs';

const SIZES = { 512: 4, 1024: 1, 1536: 1, 2048: 1, 2560: 1, 3072: 1, 3584: 1, 4096: 67, 8192: 10, 16384: 7, 32768: 3, 65536: 3 };

const JESD219_STREAM = {
  read_percent: 40,
  depth: 32,
  block: Object.fromEntries(Object.entries(SIZES).map(([bytes, share]) => [`${bytes}B`, `${share}%`])),
  hot: [
    { space: '5%', requests: '50%' },
    { space: '15%', requests: '30%' },
  ],
};

const JESD219_JOB = [
  '--rw=randrw',
  '--rwmixread=40',
  '--iodepth=32',
  '--blockalign=4k',
  '--random_distribution=zoned:50/5:30/15:20/80',
  `--bssplit=${Object.entries(SIZES).map((part) => part.join('/')).join(':')}`,
];

const workload = (stream) => ({ kind: 'workload', streams: [stream] });

export function measureMix({ short }) {
  return inLab(async (lab) => {
    const device = deviceInRam(lab);
    lab.onClose(device.detach);
    const [drive] = (await lab.startAgent({ drives: [device.path] })).drives;
    const { agent, fio } = await alternate(short ? 1 : 5, {
      agent: () => testByAgent(lab, drive, workload(JESD219_STREAM), 1),
      fio: () => jobByFio(device.path, 1, [...JESD219_JOB, ...FIO_BATCHING]),
    });
    report('JESD219-style, depth 32', each(agent, 'iops'), 'IOPS');
    report('JESD219-style: against fio', against(agent, fio, 'iops'), 'times', atLeast(1));
    report('JESD219-style: processor time a request against fio', against(agent, fio, 'cpu_ns'), 'times');
  });
}

// On a file in RAM, which is fast enough for the highest of them.
export function measureRates({ short }) {
  return inLab(async (lab) => {
    const [drive] = (await lab.startAgent({ drives: [fileInRam(lab, GiB / 4)] })).drives;
    for (const iops of [10, 1000, 20000, 200000]) {
      const held = await testByAgent(lab, drive, workload({ depth: 32, rate: `${iops}iops` }), short ? 1 : 2);
      const title = `${iops.toLocaleString('en')} IOPS`;
      report(`${title}: served over offered`, held.iops / iops, 'times', within(0.5));
      report(`${title}: the load's thread`, held.cpu_percent, '% of a core', iops <= 1000 ? atMost(5) : undefined);
      report(`${title}: mean wait before a request is made`, (held.response_mean_ns - held.latency_mean_ns) / 1000, 'µs');
    }
  });
}
