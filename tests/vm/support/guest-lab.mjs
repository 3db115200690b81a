// A lab whose daemon and agent both run inside a guest.
import { Api } from '../../e2e/support/api.mjs';
import { Lab } from '../../e2e/support/lab.mjs';
import { until } from '../../e2e/support/wait.mjs';
import { Machine } from './machine.mjs';

const PORT = 8440;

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

  async boot(hardware) {
    this.guest = new Machine(this.folder);
    this.onClose(() => this.guest.stop());
    await this.guest.boot(hardware);
    await this.#launch('daemon', `ssdlab serve --data /tmp/data --listen 127.0.0.1:${PORT}`);
    await this.untilTrue('grep listening /tmp/daemon.log');
    this.#api = new GuestApi(this.guest, await this.guest.shell('cat /tmp/data/operator.token'));
  }

  #launch(name, command) {
    return this.guest.shell(`${command} >>/tmp/${name}.log 2>&1 & echo $! >/tmp/${name}.pid`);
  }

  untilTrue(command) {
    return until(async () => (await this.guest.attempt(command)).code === 0, command, { everyMs: 200 });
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
    return until(probe, `a drive: ${condition}`, { everyMs: 300, timeoutMs: 60_000 });
  }
}
