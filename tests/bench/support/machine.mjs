// Other programs, scratch space, and what the kernel says of a process.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

import { Lab, MiB } from '../../e2e/support/index.mjs';

const TICKS_PER_S = 100;
const openLabs = new Set();

// Gives `work` a lab without a daemon, and closes it afterwards.
export async function inEmptyLab(work) {
  const lab = new Lab(null);
  openLabs.add(lab);
  try {
    return await work(lab);
  } finally {
    openLabs.delete(lab);
    await lab.close();
  }
}

export const inLab = (work) => inEmptyLab((lab) => lab.startDaemon().then(() => work(lab)));
export const closeLabs = () => Promise.allSettled([...openLabs].map((lab) => lab.close()));

export async function outputOf(program, words, input) {
  const running = promisify(execFile)(program, words.map(String), { maxBuffer: 64 * MiB });
  running.child.stdin.end(input);
  return (await running).stdout;
}

// The last line that a program of the build printed, as JSON.
export async function resultOf(program) {
  const { code, stdout, stderr } = await program.ended;
  assert.equal(code, 0, `${program.title}: ${stderr}`);
  return JSON.parse(stdout.trim().split('\n').at(-1));
}

export async function query(lab, sql) {
  return JSON.parse((await outputOf('sqlite3', ['-json', '-bail', path.join(lab.data, 'ssdlab.db')], sql)) || '[]');
}

// Written through, so that no load pays for new pages. It goes with the lab.
export function fileInRam(lab, bytes) {
  const folder = fs.mkdtempSync('/dev/shm/ssdlab-bench-');
  lab.onClose(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'drive');
  const piece = crypto.randomBytes(MiB);
  for (let written = 0; written < bytes; written += MiB) fs.appendFileSync(file, piece);
  return file;
}

// Call what this gives to learn the percentage of one core that the program has used since.
export function watchCpu({ pid }) {
  const cpuSeconds = () => {
    const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
    return (Number(user) + Number(system)) / TICKS_PER_S;
  };
  const [before, began] = [cpuSeconds(), performance.now()];
  return () => (100 * (cpuSeconds() - before)) / ((performance.now() - began) / 1000);
}

const statusMiB = (pid, key) => fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(`${key}:\\s*(\\d+)`)[1] / 1024;
export const residentMiB = ({ pid }) => statusMiB(pid, 'VmRSS');
export const peakResidentMiB = ({ pid }) => statusMiB(pid, 'VmHWM');

// A suite of `io` tests with no preparation.
export function bareSuite(test, method = {}) {
  return { method: { fills: 0, trim: false, pause: '0s', region: '100%', ...method }, tests: [{ id: 'load', kind: 'io', ...test }] };
}
