// An agent whose every message a test writes itself, to try what a real one seldom does.
import { startLab } from './lab.mjs';

const MIB = 2 ** 20;

export const SUITE = {
  method: { fills: 0, trim: true, pause: '15m', region: '64MiB', duration: '3s' },
  tests: [{ id: 'read', kind: 'io', pattern: 'random', read_percent: 100, block: '4KiB', depth: 1 }],
};

function varint(value) {
  const bytes = [];
  for (let rest = BigInt(value); ; rest >>= 7n) {
    bytes.push(Number(rest & 127n) | (rest > 127n ? 128 : 0));
    if (rest <= 127n) return bytes;
  }
}

// One second of 4 KiB reads in the packed form, where each field is its distance from a guess.
export function packedSample(second, ios) {
  const distances = [1e9, (second - 1) * 1e9, ios, 0, ios * 4096, 0, 1e9, 0, 0, 0];
  return Buffer.from(distances.flatMap((distance) => varint(distance * 2))).toString('base64');
}

export function describedDrive(key, more = {}) {
  const traits = { target: 'real', capacity_bytes: 1024 * MIB, sector_bytes: 512, can_discard: true };
  return { key, path: `/dev/${key}`, model: 'Model', serial: key, firmware: '1', state: 'ready', traits, ...more };
}

export class ScriptedAgent {
  clockNs = 1e12;

  constructor(lab, { bench = 'bench', session = 'first', instance = 'folder', drives = [describedDrive('a')] } = {}) {
    Object.assign(this, { lab, bench, session, instance, drives });
  }

  // Gives the whole answer, whatever its status.
  send(route, body) {
    const { bench, session } = this;
    const envelope = { protocol: 1, bench, session, clock_ns: ++this.clockNs };
    return this.lab.as('agent').request('POST', `/agent/${route}`, { ...envelope, ...body });
  }

  hello(more) {
    return this.send('hello', { instance: this.instance, slots: 1, drives: this.drives, jobs: [], ...more });
  }

  async poll(jobs = []) {
    return (await this.send('poll', { jobs: jobs.map(({ job }) => ({ job })) })).json;
  }

  async nextJob() {
    return (await this.poll()).start[0];
  }

  async report(records) {
    return (await this.send('report', { records })).json.acks[0];
  }

  // The records of a job that goes well. Each measured step gets a sample for each number of requests.
  recordsOf(order, { pauseNs = order.pause_ns, ios = [100, 200, 300] } = {}) {
    const total = ios.reduce((sum, count) => sum + count);
    const report = { elapsed_ns: ios.length * 1e9, read_ios: total, read_bytes: total * 4096 };
    const samplesOf = (step) => ios.map((count, i) => ({ type: 'samples', step, samples: packedSample(i + 1, count) }));
    const records = [
      { type: 'job-start', pause_ns: pauseNs },
      ...order.steps.flatMap(({ measured }, step) => [
        { type: 'step-start', step },
        ...(measured ? samplesOf(step) : []),
        { type: 'step-end', step, report },
      ]),
      { type: 'job-end', outcome: 'done', ended_ns: this.clockNs },
    ];
    return records.map((record, index) => ({ job: order.job, seq: index + 1, ...record }));
  }

  // Does the next job, lets the pause after it pass on this bench's clock, and gives the next order.
  async prepareAndPause(pauseNs = 900e9) {
    await this.report(this.recordsOf(await this.nextJob()));
    this.clockNs += pauseNs;
    return this.nextJob();
  }
}

// A lab with one scripted bench, on whose drive that suite is queued. `now()` gives the run as it stands.
export async function queueRun(t) {
  const lab = await startLab(t);
  const agent = new ScriptedAgent(lab);
  await agent.hello();
  const [run] = await lab.submit(SUITE, 1);
  return { lab, agent, run, now: () => lab.api.get(`/runs/${run.id}`) };
}
