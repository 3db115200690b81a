// One load, made by the agent, by fio and by a bare io_uring loop. Each gives {iops, cpu_ns}, the
// second being the submitting thread's processor time for a request.
import fs from 'node:fs';
import path from 'node:path';

import { attachLoopDevice } from '../../e2e/support/disks.mjs';
import { GiB, KiB, sleep, until } from '../../e2e/support/index.mjs';
import { bareSuite, fileInRam, outputOf, query, resultOf } from './machine.mjs';

const FIO_FLAGS = ['--ioengine=io_uring', '--direct=1', '--fixedbufs', '--registerfiles', '--refill_buffers', '--randrepeat=0', '--norandommap'];
export const FIO_BATCHING = ['--iodepth_batch_submit=16', '--iodepth_batch_complete_max=32'];

export const load = (pattern, action, blockKiB, depth) => ({ pattern, action, blockKiB, depth, title: `${blockKiB} KiB ${pattern} ${action}, depth ${depth}` });

// A loop device over RAM. Like the agent, its other users get no merged requests.
export function deviceInRam(lab) {
  const device = attachLoopDevice(fileInRam(lab, GiB), 512);
  const setting = `/sys/block/${path.basename(device.path)}/queue/nomerges`;
  const before = fs.readFileSync(setting);
  fs.writeFileSync(setting, '2');
  return {
    path: device.path,
    detach() {
      fs.writeFileSync(setting, before);
      device.detach();
    },
  };
}

// A loop device that completes one request each millisecond. Detach it before the lab closes.
export async function slowDevice(lab) {
  fs.mkdirSync(lab.path('slow'));
  const disk = lab.spawn('bench-slow-disk', [lab.path('slow')]);
  await until(() => fs.existsSync(lab.path('slow', 'disk')) || disk.assertRunning(), 'the slow disk');
  return attachLoopDevice(lab.path('slow', 'disk'), 512);
}

export async function runFio(seconds, flags) {
  const output = await outputOf('fio', ['--name=peer', '--time_based', `--runtime=${seconds}`, '--output-format=json', ...flags]);
  return JSON.parse(output).jobs[0];
}

export async function jobByFio(target, seconds, flags) {
  const { read, write, usr_cpu, sys_cpu } = await runFio(seconds, [`--filename=${target}`, ...FIO_FLAGS, ...flags]);
  const iops = read.iops + write.iops;
  const latency_mean_ns = (read.iops * read.lat_ns.mean + write.iops * write.lat_ns.mean) / iops;
  return { iops, latency_mean_ns, cpu_ns: (1e7 * (usr_cpu + sys_cpu)) / iops };
}

export function loadByFio(target, { pattern, action, blockKiB, depth }, seconds, more = []) {
  const mode = (pattern === 'random' ? 'rand' : '') + action;
  return jobByFio(target, seconds, [`--rw=${mode}`, `--bs=${blockKiB}k`, `--iodepth=${depth}`, ...more]);
}

// The metrics of a test's one result, with the processor time from its step's stored report.
export async function testByAgent(lab, drive, test, seconds) {
  const [run] = await lab.submit(bareSuite({ ...test, duration: `${seconds}s` }), drive);
  await sleep(1000 * seconds);
  const { metrics } = (await lab.finished(run)).results[0];
  const [row] = await query(lab, 'SELECT report FROM steps WHERE result IS NOT NULL ORDER BY id DESC LIMIT 1;');
  const { cpu_ns, elapsed_ns, read_ios = 0, write_ios = 0 } = JSON.parse(row.report);
  return { ...metrics, cpu_ns: cpu_ns / (read_ios + write_ios), cpu_percent: (100 * cpu_ns) / elapsed_ns };
}

export function loadByAgent(lab, drive, { pattern, action, blockKiB, depth }, seconds) {
  return testByAgent(lab, drive, { pattern, read_percent: action === 'read' ? 100 : 0, block: `${blockKiB}KiB`, depth }, seconds);
}

export function loadByBareLoop(lab, target, { pattern, action, blockKiB, depth }, seconds) {
  return resultOf(lab.spawn('bench-bare-loop', [target, pattern, action, blockKiB * KiB, depth, seconds]));
}

// For the figures that `alternate` gave: one peer's over another's, round by round.
export const against = (ours, theirs, key) => ours.map((figures, round) => figures[key] / theirs[round][key]);
export const each = (rounds, key) => rounds.map((figures) => figures[key]);
