// A lab whose bench is a guest. The daemon runs on the host, as an emulated processor is slow.
import assert from 'node:assert/strict';

import { Lab } from '../../e2e/support/lab.mjs';
import { until } from '../../e2e/support/wait.mjs';
import { HOST_IN_GUEST, Machine } from './machine.mjs';

const LONGEST_RUN_MS = 600_000;

export class GuestLab extends Lab {
  async boot(kernel, hardware) {
    await this.startDaemon();
    this.guest = new Machine(this.folder);
    this.onClose(() => this.guest.stop());
    await this.guest.boot(kernel, hardware, this.port);
    await this.shell(['agent', 'viewer'].map((role) => `echo ${this.token(role)} >/tmp/${role}.token`).join(' && '));
  }

  shell(command) {
    return this.guest.shell(command);
  }

  // The flags that lead `ssdlab-agent` to the daemon.
  linkFlags(role) {
    return `--daemon http://${HOST_IN_GUEST} --token-file /tmp/${role}.token`;
  }

  // Gives what `ssdlab` prints. It must succeed.
  async command(words) {
    const { code, stdout, stderr } = await this.cli(words);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  // For a run that may outlast the usual patience. Gives it once it is done.
  async watch(run) {
    const hasEnded = () => new RegExp(`run ${run.id} (is done|failed)`).test(this.daemon.stderr);
    await until(hasEnded, `run ${run.id} to end`, { timeoutMs: LONGEST_RUN_MS });
    return this.finished(run);
  }

  ready(serial) {
    return this.untilDrive((drive) => drive.serial === serial && drive.state === 'ready');
  }

  timeline(run) {
    return this.api.list(`/runs/${run.id}/timeline`);
  }

  async stepOf(run, kind) {
    return (await this.timeline(run)).flatMap((entry) => entry.steps ?? []).find((step) => step.kind === kind);
  }

  async discardedByDeleting(run) {
    const steps = (await this.timeline(run)).flatMap((entry) => entry.steps ?? []);
    return steps.find((step) => 'discarded_bytes' in step.facts).facts.discarded_bytes;
  }

  // By their serials.
  async listDisks() {
    const disks = JSON.parse(await this.shell('ssdlab-agent list --json'));
    return Object.fromEntries(disks.map((disk) => [disk.serial, disk]));
  }

  // QEMU's words for what a drive keeps its data in. A slow drive leaves the emulated processor idle.
  medium(id, bytes) {
    return ['-drive', `if=none,id=${id},format=raw,discard=unmap,iops=400,file=${this.scratchFile(id, bytes)}`];
  }

  // Each look at the guest costs it processor time.
  untilTrue(command) {
    return until(async () => (await this.guest.attempt(command)).code === 0, command, { everyMs: 200 });
  }

  startAgent(flags, { bench = 'guest', state = '/tmp/state' } = {}) {
    const words = `run ${this.linkFlags('agent')} --state ${state} --bench ${bench} ${flags.join(' ')}`;
    return this.shell(`ssdlab-agent ${words} >>/tmp/agent.log 2>&1 & echo $! >/tmp/agent.pid`);
  }

  async stopAgent(signal) {
    await this.guest.shell(`kill -${signal} $(cat /tmp/agent.pid)`);
    await this.untilTrue('! test -e /proc/$(cat /tmp/agent.pid)/exe');
  }

  // Gives the first drive for which the condition holds, once there is one.
  untilDrive(condition) {
    const probe = async () => (await this.api.list('/drives')).find(condition);
    return until(probe, `a drive: ${condition}`, { everyMs: 200 });
  }
}
