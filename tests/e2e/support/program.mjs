import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { until } from './wait.mjs';

const SANITIZER_REPORT = /(ERROR|WARNING): \w+Sanitizer|runtime error: /;
const CRASH_SIGNALS = ['SIGSEGV', 'SIGABRT', 'SIGBUS', 'SIGILL', 'SIGFPE'];
const STOP_PATIENCE_MS = 60_000;

export function programPath(name) {
  return path.resolve(process.env.SSDLAB_BUILD ?? fileURLToPath(new URL('../../../build', import.meta.url)), name);
}

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

// A developer's own settings must not point a test at a real lab.
function cleanEnvironment() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SSDLAB_')));
}

// One process of `ssdlab` or `ssdlab-agent`, with all that it has printed.
export class Program {
  stdout = '';
  stderr = '';
  running = true;

  // wrapper: words to put before the program, such as ['prlimit', '--fsize=1000000'].
  // build: the folder that has the program, if it is not the one under test.
  // The other options are those of spawn().
  constructor(name, words, { env, input = '', wrapper = [], build = '', ...options } = {}) {
    const [file, ...rest] = [...wrapper, programPath(path.join(build, name)), ...words.map(String)];
    this.title = `${name} ${words[0] ?? ''}`;
    this.child = spawn(file, rest, { env: { ...cleanEnvironment(), ...env }, ...options });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.child.on('error', (error) => (this.stderr += error.message));
    // A program that ends without reading its input is no fault of the test.
    this.child.stdin.on('error', () => {}).end(input);
    // Gives {code, signal, stdout, stderr}.
    this.ended = new Promise((resolve) => {
      this.child.on('close', (code, signal) => {
        this.running = false;
        resolve({ code, signal, stdout: this.stdout, stderr: this.stderr });
      });
    });
  }

  get pid() {
    return this.child.pid;
  }

  signal(name) {
    this.child.kill(name);
  }

  assertRunning() {
    assert.ok(this.running, `${this.title} has ended:\n${this.stderr}`);
  }

  // Waits for the pattern on either stream, and gives the match.
  printed(pattern) {
    return until(() => pattern.exec(this.stdout + this.stderr) ?? this.assertRunning(), `${pattern} from ${this.title}`);
  }

  // An orderly stop, which is also when leaks are reported.
  async stop(signal = 'SIGTERM') {
    const timer = setTimeout(() => {
      this.hung = true;
      this.signal('SIGKILL');
    }, STOP_PATIENCE_MS);
    // Not afterwards: it would cancel the SIGSTOP that the leak check sends at exit, and then waits for.
    if (signal !== 'SIGKILL') this.signal('SIGCONT');
    this.signal(signal);
    return this.ended.finally(() => clearTimeout(timer));
  }

  kill() {
    return this.stop('SIGKILL');
  }

  assertSound() {
    assert.ok(!SANITIZER_REPORT.test(this.stderr), `a sanitizer report from ${this.title}:\n${this.stderr}`);
    assert.ok(!CRASH_SIGNALS.includes(this.child.signalCode), `${this.title} crashed:\n${this.stderr}`);
    assert.ok(!this.hung, `${this.title} did not stop when asked:\n${this.stderr}`);
  }
}
