import assert from 'node:assert/strict';

export const READS = { id: 'read', kind: 'io', pattern: 'random', read_percent: 100, block: '4KiB', depth: 4, threads: 1 };

// A suite that takes a second or so on a small stand-in drive.
export function shortSuite(tests, method = {}) {
  const short = { fills: 1, trim: true, pause: '200ms', region: '8MiB', duration: '500ms', sample_interval: '100ms' };
  return { method: { ...short, ...method }, tests };
}

export const samplesOf = (lab, result) => lab.api.list(`/results/${result.id}/samples`);

// Gives the run once samples of this result have reached the daemon.
export function untilMeasuring(lab, run, index = 0) {
  return lab.untilRun(run, async ({ results }) => (await samplesOf(lab, results[index])).length > 0);
}

// None is lost or doubled: they touch end to end, and add up to the result.
export async function assertSamplesWhole(lab, result) {
  const samples = await samplesOf(lab, result);
  const sum = (key) => samples.reduce((total, sample) => total + sample[key], 0);
  assert.deepEqual(
    samples.slice(0, -1).map((sample) => sample.t_ms),
    samples.slice(0, -1).map((_, index) => (index + 1) * samples[0].interval_ms),
  );
  assert.equal(sum('read_bytes'), result.metrics.read_bytes);
  assert.equal(sum('write_bytes'), result.metrics.write_bytes);
  return samples;
}
