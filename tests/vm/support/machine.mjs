// One QEMU guest: a shell on its second serial port, QEMU's own monitor, and a network that leads
// only to one port on the host's loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';

import { sleep, until } from '../../e2e/support/wait.mjs';
import { makeImage } from './image.mjs';

const END_MARK = /^end of command (\d+)$/;
const PATIENCE_MS = 180_000;
// All but the first three only save the emulated processor time.
const COMMAND_LINE = 'console=ttyS0 quiet panic=-1 cryptomgr.notests mitigations=off init_on_alloc=0 transparent_hugepage=never apparmor=0 audit=0';

export const HOST_IN_GUEST = '10.0.2.100:8440';

const linesOf = (input) => readline.createInterface({ input })[Symbol.asyncIterator]();

export class Machine {
  #qemu;
  #shell;
  #monitor;
  #replies;
  #errors = '';

  constructor(folder) {
    this.folder = folder;
  }

  // hardware: QEMU's words for the drives and their controllers.
  async boot(wantedKernel, hardware, hostPort) {
    const { kernel, initrd } = makeImage(wantedKernel, this.folder);
    const socket = path.join(this.folder, 'monitor');
    this.#qemu = spawn('qemu-system-x86_64', [
      ...['-machine', 'q35', '-accel', 'tcg', '-m', '768', '-nodefaults', '-display', 'none'],
      ...['-no-reboot', '-kernel', kernel, '-initrd', initrd, '-append', COMMAND_LINE],
      ...['-serial', `file:${path.join(this.folder, 'console')}`, '-serial', 'stdio'],
      ...['-qmp', `unix:${socket},server,nowait`, '-D', this.#traceFile, ...hardware],
      ...['-netdev', `user,id=lab,restrict=on,ipv6=off,guestfwd=tcp:${HOST_IN_GUEST}-cmd:busybox nc 127.0.0.1 ${hostPort}`],
      ...['-device', 'virtio-net-pci,netdev=lab,romfile='],
    ]);
    this.#qemu.stderr.on('data', (text) => (this.#errors += text));
    this.#shell = linesOf(this.#qemu.stdout);
    while (!(await this.#nextLine(this.#shell)).endsWith('booted'));
    this.#monitor = net.connect(socket);
    this.#replies = linesOf(this.#monitor);
    await this.monitor('qmp_capabilities');
  }

  get #traceFile() {
    return path.join(this.folder, 'trace');
  }

  // Gives the lines that QEMU logs for these events of its devices while `action` runs.
  async trace(events, action) {
    const start = fs.statSync(this.#traceFile).size;
    for (const name of events) await this.monitor('trace-event-set-state', { name, enable: true });
    await action();
    for (const name of events) await this.monitor('trace-event-set-state', { name, enable: false });
    return fs.readFileSync(this.#traceFile).subarray(start).toString().split('\n');
  }

  async #nextLine(lines) {
    const watchdog = setTimeout(() => this.#qemu.kill('SIGKILL'), PATIENCE_MS);
    const { value, done } = await lines.next();
    clearTimeout(watchdog);
    if (!done) return value;
    const log = path.join(this.folder, 'console');
    assert.fail(`the guest hung or ended:\n${this.#errors}${fs.existsSync(log) ? fs.readFileSync(log) : ''}`);
  }

  // Gives {code, text}, with both streams in the text.
  async attempt(command) {
    this.#qemu.stdin.write(`(${command}\n) </dev/null 2>&1; printf '\\nend of command %s\\n' $?\n`);
    const lines = [];
    while (!END_MARK.test(lines.at(-1))) lines.push(await this.#nextLine(this.#shell));
    return { code: Number(END_MARK.exec(lines.pop())[1]), text: lines.join('\n').trim() };
  }

  async shell(command) {
    const { code, text } = await this.attempt(command);
    assert.equal(code, 0, `${command}\n${text}`);
    return text;
  }

  async monitor(execute, values = {}) {
    this.#monitor.write(`${JSON.stringify({ execute, arguments: values })}\n`);
    for (;;) {
      const reply = JSON.parse(await this.#nextLine(this.#replies));
      assert.ok(!reply.error, `${execute}: ${reply.error?.desc}`);
      if (reply.return) return reply.return;
    }
  }

  // To memory, for two seconds.
  async suspend() {
    const awake = this.shell('echo mem >/sys/power/state');
    await until(async () => (await this.monitor('query-status')).status === 'suspended', 'the guest to sleep');
    await sleep(2000);
    await this.monitor('system_wakeup');
    await awake;
  }

  async stop() {
    this.#monitor?.destroy();
    if (this.#qemu?.kill('SIGKILL')) await once(this.#qemu, 'close');
  }
}
