// The agent's load against fio and a bare io_uring loop, and what an idle agent takes from others.
import { GiB } from '../e2e/support/index.mjs';
import { alternate, atLeast, atMost, ratios, report, within } from './support/figures.mjs';
import { fileInRam, inEmptyLab, inLab, resultOf } from './support/machine.mjs';
import { against, deviceInRam, each, FIO_BATCHING, load, loadByAgent, loadByBareLoop, loadByFio, runFio, slowDevice } from './support/peers.mjs';

const limitsFastDrives = ({ blockKiB, depth }) => blockKiB === 4 && depth === 32;

function takeTurns(lab, drive, shape, rounds) {
  return alternate(rounds, {
    agent: () => loadByAgent(lab, drive, shape, 1),
    fio: () => loadByFio(drive.path, shape, 1, shape.depth > 1 ? FIO_BATCHING : []),
    ...(limitsFastDrives(shape) && { bare: () => loadByBareLoop(lab, drive.path, shape, 1) }),
  });
}

export function measureBlockLayer({ short }) {
  const loads = [
    [load('random', 'read', 4, 1), 1],
    [load('random', 'read', 4, 32), 1],
    [load('random', 'write', 4, 1), 1],
    [load('random', 'write', 4, 32), 1],
    [load('sequential', 'write', 128, 32), 2],
  ];
  return inLab(async (lab) => {
    const device = deviceInRam(lab);
    lab.onClose(device.detach);
    const [drive] = (await lab.startAgent({ drives: [device.path] })).drives;
    for (const [shape, target] of loads) {
      const { agent, fio, bare } = await takeTurns(lab, drive, shape, short ? 1 : 5);
      report(shape.title, each(agent, 'iops'), 'IOPS');
      report(`${shape.title}: against fio`, against(agent, fio, 'iops'), 'times', atLeast(target));
      if (!limitsFastDrives(shape)) continue;
      report(`${shape.title}: processor time a request`, each(agent, 'cpu_ns'), 'ns');
      report(`${shape.title}: that against fio`, against(agent, fio, 'cpu_ns'), 'times', atMost(0.75));
      report(`${shape.title}: that against a bare loop`, against(agent, bare, 'cpu_ns'), 'times', atMost(1.15));
    }
  });
}

// fio is left out: a file in RAM serves its requests in kernel threads, and ours in the call.
export function measureLoads({ short }) {
  const loads = [load('random', 'write', 4, 32), load('sequential', 'write', 128, 32), load('random', 'read', 4, 1), load('random', 'read', 4, 32)];
  return inLab(async (lab) => {
    const [drive] = (await lab.startAgent({ drives: [fileInRam(lab, GiB)] })).drives;
    for (const shape of loads) {
      const { agent, bare } = await alternate(short ? 1 : 5, {
        agent: () => loadByAgent(lab, drive, shape, 1),
        bare: () => loadByBareLoop(lab, drive.path, shape, 1),
      });
      report(shape.title, each(agent, 'iops'), 'IOPS');
      report(`${shape.title}: against a bare loop`, against(agent, bare, 'iops'), 'times', atLeast(0.9));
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

async function withAgent(lab, path, work) {
  const agent = await lab.startAgent({ drives: [path] });
  return work(agent.drives[0]).finally(() => agent.stop());
}

export function measureSlowDevice({ short }) {
  return inLab(async (lab) => {
    const { path, detach } = await slowDevice(lab);
    try {
      for (const shape of [load('random', 'write', 4, 1), load('random', 'write', 4, 32)]) {
        const { agent, fio, beside } = await alternate(short ? 1 : 3, {
          agent: () => withAgent(lab, path, (drive) => loadByAgent(lab, drive, shape, 2)),
          fio: () => loadByFio(path, shape, 2),
          beside: () => withAgent(lab, path, () => loadByFio(path, shape, 2)),
        });
        report(shape.title, each(agent, 'iops'), 'IOPS');
        report(`${shape.title}: speed against fio`, against(agent, fio, 'iops'), 'times', within(2));
        report(`${shape.title}: mean latency against fio`, against(agent, fio, 'latency_mean_ns'), 'times', within(2));
        report(`${shape.title}: fio beside an idle agent`, against(beside, fio, 'iops'), 'times', within(1));
      }
    } finally {
      detach();
    }
  });
}
