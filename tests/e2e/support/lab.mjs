import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { Api } from './api.mjs';
import { attachLoopDevice, makeSparseFile } from './disks.mjs';
import { freePort, Program } from './program.mjs';
import { until } from './wait.mjs';

const ROLES = ['operator', 'viewer', 'agent'];
const ENDED = ['done', 'failed', 'cancelled'];

const repeated = (flag, values) => values.flatMap((value) => [flag, value]);

// A lab with its daemon running. It is closed after the test `t`; with null, call close() yourself.
// The options are those of startDaemon.
export async function startLab(t, options) {
  const lab = new Lab(t);
  await lab.startDaemon(options);
  return lab;
}

// A temporary folder, and the programs and devices that a test makes in it.
export class Lab {
  #programs = [];
  #undo = [];
  #suites = 0;

  constructor(t) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ssdlab-test-'));
    this.data = this.path('data');
    t?.after(() => this.close());
  }

  path(...names) {
    return path.join(this.folder, ...names);
  }

  tokenFile(role) {
    return path.join(this.data, `${role}.token`);
  }

  token(role) {
    return fs.readFileSync(this.tokenFile(role), 'utf8').trim();
  }

  // The API as 'operator', 'viewer' or 'agent', with any other token, or with none (null).
  as(who) {
    return new Api(this.url, ROLES.includes(who) ? this.token(who) : who);
  }

  get api() {
    return this.as('operator');
  }

  writeFile(name, content) {
    fs.writeFileSync(this.path(name), content);
    return this.path(name);
  }

  scratchFile(name, bytes) {
    return makeSparseFile(this.path(name), bytes);
  }

  // A new loop device over a new file: {path, file, detach}. The test needs `needsRoot`.
  loopDevice(name, bytes, { sectorBytes = 512 } = {}) {
    const device = attachLoopDevice(this.scratchFile(name, bytes), sectorBytes);
    this.onClose(device.detach);
    return device;
  }

  // Runs after the programs have stopped, the latest first.
  onClose(undo) {
    this.#undo.unshift(undo);
  }

  // A Program that is stopped and checked with the lab.
  spawn(name, words, options) {
    const program = new Program(name, words, { cwd: this.folder, ...options });
    this.#programs.push(program);
    return program;
  }

  // Runs a program to its end: {code, stdout, stderr}.
  async run(name, words, options) {
    const program = this.spawn(name, words, options);
    const outcome = await program.ended;
    program.assertSound();
    return outcome;
  }

  // What points the `ssdlab` commands at this lab.
  environment(role = 'operator') {
    return { SSDLAB_DAEMON: this.url, SSDLAB_TOKEN_FILE: this.tokenFile(role) };
  }

  cli(words, { role, env, ...options } = {}) {
    return this.run('ssdlab', words, { env: { ...this.environment(role), ...env }, ...options });
  }

  // Sets lab.daemon and lab.url. Call it again after lab.daemon.kill() or .stop(): the port stays.
  async startDaemon(options = this.daemonOptions ?? {}) {
    const { flags = [], ...spawnOptions } = (this.daemonOptions = options);
    this.port ??= await freePort();
    this.url = `http://127.0.0.1:${this.port}`;
    const words = ['serve', '--data', this.data, '--listen', `127.0.0.1:${this.port}`, ...flags];
    this.daemon = this.spawn('ssdlab', words, spawnOptions);
    await until(() => {
      this.daemon.assertRunning();
      return this.as(null).request('GET', '/me').catch(() => false);
    }, 'the daemon to answer');
    return this.daemon;
  }

  async restartDaemon(signal = 'SIGKILL') {
    await this.daemon.stop(signal);
    return this.startDaemon();
  }

  // Starts an agent and waits for its drives. Gives its Program, with `drives` (as the API shows
  // them, in the order of `drives` and then `simulate`), `state` and `restart(signal)`.
  async startAgent(options = {}) {
    const { bench = 'bench', drives = [], erase = [], simulate = [], flags = [], url = this.url, ...rest } = options;
    const { wait = true, ...spawnOptions } = rest;
    const state = this.path(`state-${bench}`);
    const words = [
      ...['run', '--daemon', url, '--token-file', this.tokenFile('agent'), '--state', state, '--bench', bench],
      ...repeated('--drive', drives),
      ...repeated('--erase', erase),
      ...repeated('--simulate', simulate),
      ...(simulate.length > 0 && !flags.includes('--simulation-speed') ? ['--simulation-speed', 0] : []),
      ...flags,
    ];
    const agent = this.spawn('ssdlab-agent', words, spawnOptions);
    agent.state = state;
    agent.restart = (signal = 'SIGKILL') => agent.stop(signal).then(() => this.startAgent(options));
    if (wait) agent.drives = await this.#drivesOf(agent, bench, drives, simulate.length);
    return agent;
  }

  async #drivesOf(agent, bench, paths, simulatedCount) {
    const found = await until(async () => {
      agent.assertRunning();
      const present = (await this.api.list(`/drives?bench=${bench}`)).filter((drive) => drive.state !== 'offline');
      return present.length >= paths.length + simulatedCount && present;
    }, `the drives of ${bench}`);
    const place = (drive) => (paths.includes(drive.path) ? paths.indexOf(drive.path) : paths.length + drive.id);
    return found.sort((a, b) => place(a) - place(b));
  }

  // Queues a suite (a name, or an object to store first) on one drive or a list, and gives the runs.
  // Suites below the policy are let through unless `more` says otherwise.
  async submit(suite, drives, more = {}) {
    const name = typeof suite === 'string' ? suite : `suite-${++this.#suites}`;
    if (name !== suite) await this.api.put(`/suites/${name}`, { title: name, ...suite });
    const ids = [drives].flat().map((drive) => drive.id ?? drive);
    return (await this.api.post('/runs', { suite: name, drives: ids, nonstandard: true, ...more })).items;
  }

  // Gives the whole run once `condition(run)` holds. Fails if the run ends without it.
  untilRun(run, condition) {
    const probe = async () => {
      const now = await this.api.get(`/runs/${run.id ?? run}`);
      if (await condition(now)) return now;
      assert.ok(!ENDED.includes(now.state), `run ${now.id} ended as ${now.state}: ${now.error}`);
    };
    return until(probe, `run ${run.id ?? run}: ${condition}`, { everyMs: 100 });
  }

  finished(run, state = 'done') {
    return this.untilRun(run, (now) => now.state === state);
  }

  // Submits to one drive and gives the run when it is done.
  async runSuite(suite, drive, more) {
    const [run] = await this.submit(suite, drive, more);
    return this.finished(run);
  }

  // Stops everything, removes the folder, and fails on a crash or a sanitizer report.
  async close() {
    const programs = this.#programs.splice(0).reverse();
    for (const program of programs) await program.stop();
    for (const undo of this.#undo.splice(0)) await undo();
    fs.rmSync(this.folder, { recursive: true, force: true });
    for (const program of programs) program.assertSound();
  }
}
