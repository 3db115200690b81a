// A lab whose daemon and agent both run inside a guest.
import assert from 'node:assert/strict';

import { Api } from '../../e2e/support/api.mjs';
import { Lab } from '../../e2e/support/lab.mjs';
import { until } from '../../e2e/support/wait.mjs';
import { Machine } from './machine.mjs';

const PORT = 8440;
const LONGEST_RUN_S = 600;
// Each look at the guest costs it a tenth of a second.
const LOOKING = { everyMs: 500 };

// Each request goes through the guest's shell, as the guest has no network.
class GuestApi extends Api {
  constructor(machine, token) {
    super(null, token);
    this.machine = machine;
  }

  async request(method, path, body) {
    const content = body === undefined ? '' : JSON.stringify(body);
    const request = [
      `${method} /api/v1${path.replace(/^\/api\/v1/, '')} HTTP/1.0`,
      `Authorization: Bearer ${this.token}`,
      'Content-Type: application/json',
      `Content-Length: ${Buffer.byteLength(content)}`,
      '',
      content,
    ].join('\r\n');
    const reply = await this.machine.shell(
      `echo ${Buffer.from(request).toString('base64')} | base64 -d >/tmp/request &&
       nc 127.0.0.1 ${PORT} -e sh -c 'cat /tmp/request; cat >/tmp/reply' && cat /tmp/reply`,
    );
    const text = reply.split('\n\n').slice(1).join('\n\n');
    return { status: Number(reply.split(' ')[1]), text, json: text === '' ? undefined : JSON.parse(text) };
  }
}

export class GuestLab extends Lab {
  #api;

  get api() {
    return this.#api;
  }

  async boot(kernel, hardware) {
    this.guest = new Machine(this.folder);
    this.onClose(() => this.guest.stop());
    await this.guest.boot(kernel, hardware);
    await this.#launch('daemon', 'ssdlab serve --data /tmp/data');
    await this.untilTrue('grep listening /tmp/daemon.log');
    this.#api = new GuestApi(this.guest, await this.guest.shell('cat /tmp/data/operator.token'));
  }

  shell(command) {
    return this.guest.shell(command);
  }

  writeInGuest(path, content) {
    return this.shell(`echo ${Buffer.from(content).toString('base64')} | base64 -d >${path}`);
  }

  // Gives what `ssdlab` prints. It must succeed.
  command(words) {
    return this.shell(`SSDLAB_TOKEN_FILE=/tmp/data/operator.token ssdlab ${words}`);
  }

  untilRun(run, condition) {
    const probe = async () => {
      const now = await this.api.get(`/runs/${run.id ?? run}`);
      if (await condition(now)) return now;
      assert.ok(['queued', 'running'].includes(now.state), `run ${now.id} ended as ${now.state}: ${now.error}`);
    };
    return until(probe, `run ${run.id ?? run}: ${condition}`, LOOKING);
  }

  // For a long run, which is cheaper to wait for inside the guest. Gives it once it is done.
  async watch(run) {
    const hasEnded = `grep -qE 'run ${run.id} (is done|failed)' /tmp/daemon.log`;
    await this.shell(`for second in $(seq ${LONGEST_RUN_S}); do ${hasEnded} && break; echo; sleep 1; done`);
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

  #launch(name, command) {
    return this.guest.shell(`${command} >>/tmp/${name}.log 2>&1 & echo $! >/tmp/${name}.pid`);
  }

  untilTrue(command) {
    return until(async () => (await this.guest.attempt(command)).code === 0, command, LOOKING);
  }

  startAgent(flags) {
    const link = `--daemon http://127.0.0.1:${PORT} --token-file /tmp/data/agent.token`;
    return this.#launch('agent', `ssdlab-agent run ${link} --state /tmp/state --bench guest ${flags.join(' ')}`);
  }

  async stopAgent(signal) {
    await this.guest.shell(`kill -${signal} $(cat /tmp/agent.pid)`);
    await this.untilTrue('! test -e /proc/$(cat /tmp/agent.pid)/exe');
  }

  // Gives the first drive for which the condition holds, once there is one.
  untilDrive(condition) {
    const probe = async () => (await this.api.list('/drives')).find(condition);
    return until(probe, `a drive: ${condition}`, LOOKING);
  }
}
