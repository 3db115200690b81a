// The agent's load against fio and a bare io_uring loop.
import fs from 'node:fs';

import { attachLoopDevice } from '../e2e/support/disks.mjs';
import { GiB, KiB, sleep, until } from '../e2e/support/index.mjs';
import { alternate, atLeast, ratios, report, within } from './support/figures.mjs';
import { bareSuite, fileInRam, inEmptyLab, inLab, outputOf, resultOf } from './support/machine.mjs';

const FIO_FLAGS = ['--ioengine=io_uring', '--direct=1', '--fixedbufs', '--registerfiles', '--refill_buffers', '--randrepeat=0', '--norandommap'];
const FIO_BATCHING = ['--iodepth_batch_submit=16', '--iodepth_batch_complete_max=32'];

const load = (pattern, action, blockKiB, depth) => ({ pattern, action, blockKiB, depth, title: `${blockKiB} KiB ${pattern} ${action}, depth ${depth}` });

async function runFio(seconds, flags) {
  const output = await outputOf('fio', ['--name=peer', '--time_based', `--runtime=${seconds}`, '--output-format=json', ...flags]);
  return JSON.parse(output).jobs[0];
}

async function loadByFio(path, { pattern, action, blockKiB, depth }, seconds, more = []) {
  const mode = (pattern === 'random' ? 'rand' : '') + action;
  const flags = [`--filename=${path}`, `--rw=${mode}`, `--bs=${blockKiB}k`, `--iodepth=${depth}`, ...FIO_FLAGS, ...more];
  const { iops, lat_ns } = (await runFio(seconds, flags))[action];
  return { iops, latency_mean_ns: lat_ns.mean };
}

async function loadByAgent(lab, drive, { pattern, action, blockKiB, depth }, seconds) {
  const test = { pattern, read_percent: action === 'read' ? 100 : 0, block: `${blockKiB}KiB`, depth, duration: `${seconds}s` };
  const [run] = await lab.submit(bareSuite(test), drive);
  await sleep(1000 * seconds);
  return (await lab.finished(run)).results[0].metrics;
}

// With an agent left watching a slow drive, fio gets less of it.
async function loadByNewAgent(lab, path, shape, seconds) {
  const agent = await lab.startAgent({ drives: [path] });
  return loadByAgent(lab, agent.drives[0], shape, seconds).finally(() => agent.stop());
}

function loadByBareLoop(lab, path, { pattern, action, blockKiB, depth }, seconds) {
  return resultOf(lab.spawn('bench-bare-loop', [path, pattern, action, blockKiB * KiB, depth, seconds]));
}

export function measureLoads({ short }) {
  const loads = [
    [load('random', 'write', 4, 32), 1.35],
    [load('sequential', 'write', 128, 32), 1.35],
    [load('random', 'read', 4, 1), 0.95],
    [load('random', 'read', 4, 32), 0.95],
  ];
  return inLab(async (lab) => {
    const file = fileInRam(lab, GiB);
    const [drive] = (await lab.startAgent({ drives: [file] })).drives;
    for (const [shape, target] of loads) {
      const { agent, fio, bare } = await alternate(short ? 1 : 5, {
        agent: async () => (await loadByAgent(lab, drive, shape, 1)).iops,
        fio: async () => (await loadByFio(file, shape, 1, FIO_BATCHING)).iops,
        bare: () => loadByBareLoop(lab, file, shape, 1),
      });
      report(shape.title, agent, 'IOPS');
      report(`${shape.title}: against fio`, ratios(agent, fio), 'times', atLeast(target));
      report(`${shape.title}: against a bare loop`, ratios(agent, bare), 'times', atLeast(0.9));
    }
  });
}

export function measureFreshData({ short }) {
  const fioFlags = ['--ioengine=null', '--size=1t', '--rw=write', '--bs=128k', '--refill_buffers', '--gtod_reduce=1'];
  return inEmptyLab(async (lab) => {
    const { agent, fio } = await alternate(short ? 1 : 3, {
      agent: async () => (await resultOf(lab.spawn('bench-fresh-data', []))) / GiB,
      fio: async () => (await runFio(1, fioFlags)).write.bw_bytes / GiB,
    });
    report('fresh data on one core', agent, 'GiB/s');
    report("fio's", fio, 'GiB/s');
    report('fresh data against fio', ratios(agent, fio), 'times', atLeast(5));
  });
}

export function measureSlowDevice({ short }) {
  return inLab(async (lab) => {
    fs.mkdirSync(lab.path('slow'));
    const disk = lab.spawn('bench-slow-disk', [lab.path('slow')]);
    await until(() => fs.existsSync(lab.path('slow', 'disk')) || disk.assertRunning(), 'the slow disk');
    const device = attachLoopDevice(lab.path('slow', 'disk'), 512);
    try {
      for (const shape of [load('random', 'write', 4, 1), load('random', 'write', 4, 32)]) {
        const peers = await alternate(short ? 1 : 3, {
          agent: () => loadByNewAgent(lab, device.path, shape, 2),
          fio: () => loadByFio(device.path, shape, 2),
        });
        const against = (key) => peers.agent.map((ours, round) => ours[key] / peers.fio[round][key]);
        report(shape.title, peers.agent.map(({ iops }) => iops), 'IOPS');
        report(`${shape.title}: speed against fio`, against('iops'), 'times', within(2));
        report(`${shape.title}: mean latency against fio`, against('latency_mean_ns'), 'times', within(2));
      }
    } finally {
      // While its file is still served.
      device.detach();
    }
  });
}
