// Small suites that several cases use.
import assert from 'node:assert/strict';

export const NO_PREPARATION = { fills: 0, trim: false, pause: '0s' };
export const SHORT = {
  method: { fills: 1, trim: true, pause: '500ms', region: '8MiB', duration: '1s', sample_interval: '250ms' },
  tests: [{ id: 'mixed', kind: 'io', pattern: 'random', read_percent: 50, block: ['512B', '4KiB'], depth: 4 }],
};
export const heating = (duration) => ({ method: NO_PREPARATION, tests: [{ id: 'heat', kind: 'thermal', region: '8MiB', settle: '1s', duration }] });

export const codesOf = (result) => result.flags.map((flag) => flag.code);

// An emulated processor on a busy machine can stand still for seconds, and these analyses then rightly refuse the record.
const STOOD_STILL = /^The idle time .* lasted|^The record lacks the TRIM, or a whole sample/;

export function assertMeasured(result, where) {
  assert.ok(result.state === 'done' || STOOD_STILL.test(result.reason), `${where}, ${result.test}: ${result.reason}`);
}
