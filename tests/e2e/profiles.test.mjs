// Each simulated profile goes through daemon and agent, and the analyses must find the figures that
// reviews published for the kind of drive that it is modelled on.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';

import { startLab } from './support/index.mjs';

const MIB = 2 ** 20;
const GIB = 2 ** 30;

const about = (value, share = 0.05) => ({ from: value * (1 - share), to: value * (1 + share) });
const between = (from, to) => ({ from, to });
const withinASample = (seconds) => between(seconds - 0.5, seconds + 0.5);

const cached = (speed, percent, sustained, cache = 'single') => ({
  cache,
  slc_bytes_per_s: about(speed * MIB),
  slc_percent: about(percent),
  sustained_bytes_per_s: about(sustained * MIB),
});
const reads = (fresh, idle, evicted, boost) => ({
  read_boost: boost,
  fresh_bytes_per_s: about(fresh * MIB),
  after_idle_bytes_per_s: about(idle * MIB),
  evicted_bytes_per_s: about(evicted * MIB),
});
const stops = (seconds) => ({ trim: 'full-stop', stalled_s: withinASample(seconds) });
const slows = (seconds) => ({ trim: 'slowdown', stalled_s: 0, disturbed_s: seconds });

const TESTS = {
  linear: { kind: 'linear-write' },
  random: { kind: 'degradation' },
  reads: { kind: 'slc-read' },
  trim: { kind: 'trim-stall' },
  'heat-read': { kind: 'thermal', read_percent: 100 },
  'heat-write': { kind: 'thermal', read_percent: 0 },
};

const PUBLISHED = {
  'small-cache': {
    linear: { ...cached(2400, 1.074, 840), slc_bytes: about(5 * GIB) },
    random: {
      slc_iops: about(120e3),
      direct_iops: about(60e3),
      steady_iops: between(20e3, 30e3),
      idle_gc: 'slc-only',
      trim_recovery: 'full',
    },
    trim: { ...stops(1), disturbed_s: withinASample(3) },
    'heat-write': { idle_c: about(50), peak_c: about(81), throttling: 'no' },
  },
  throttling: {
    linear: { cache: 'single' },
    random: { slc_iops: about(150e3), direct_iops: about(135e3), steady_iops: between(55e3, 70e3), idle_gc: 'none' },
    trim: slows(between(2, 3)),
    'heat-read': { idle_c: about(60), peak_c: about(75), throttling: 'yes', throttle_after_s: about(120) },
    'heat-write': { throttling: 'no' },
  },
  'slow-trim': { trim: slows(between(15, 20)) },
  'three-phase': {
    linear: { cache: 'single', slc_bytes: about(3 * GIB) },
    random: {
      slc_bytes: about(3 * GIB),
      slc_iops: about(89e3),
      direct_iops: about(74e3),
      steady_iops: between(10e3, 20e3),
      idle_gc: 'slc-only',
    },
  },
  'hidden-cache': {
    linear: { cache: 'none', slc_bytes: 0 },
    random: { slc_bytes: 0, direct_iops: about(89e3), steady_iops: between(10e3, 20e3) },
  },
  uneven: {
    linear: { cache: 'single', slc_bytes: about(7e9), sustained_bytes_per_s: between(405 * MIB, 410 * MIB) },
    random: { slc_bytes: about(5e9), direct_iops: about(26e3) },
    'heat-write': { peak_c: about(56), throttling: 'no' },
  },
  'idle-reserve': { random: { idle_gc: 'reserve', idle_recovered_bytes: about(1.7e9), trim_recovery: 'full' } },
  'deep-dips': {
    linear: { ...cached(416, 18, 30), floor_bytes_per_s: about(6 * MIB, 0.15) },
    random: { steady_reached: false, steady_iops: undefined },
    reads: reads(24.87, 24.87, 20.37, 'until-evicted'),
    trim: stops(4),
  },
  'huge-cache': { linear: cached(400, 33.3, 60), reads: reads(23.91, 23.81, 19.96, 'until-evicted'), trim: stops(3.5) },
  'random-sawtooth': {
    linear: cached(441, 2.5, 70),
    random: { cache: 'sawtooth' },
    reads: reads(41.52, 29.45, 29.26, 'until-idle'),
    trim: { trim: 'none', disturbed_s: 0 },
  },
  'two-stage': {
    linear: cached(450, 5, 100, 'two-stage'),
    reads: reads(26.75, 26.7, 21.74, 'until-evicted'),
    trim: stops(3.5),
  },
  'no-cache': {
    linear: { cache: 'none', slc_bytes: 0, sustained_bytes_per_s: between(250 * MIB, 280 * MIB) },
    reads: reads(31.38, 31.39, 31.35, 'none'),
    trim: stops(2.5),
  },
  'long-trim-stop': { linear: cached(420, 2.5, 60), reads: reads(19.61, 18.73, 18.64, 'until-idle'), trim: stops(5.5) },
  'gentle-drop': {
    linear: cached(500, 15, 350),
    reads: reads(49.53, 38.58, 38.98, 'until-idle'),
    trim: slows(withinASample(0.5)),
  },
  'tiny-cache': {
    linear: cached(500, 1.5, 230),
    reads: reads(39.38, 39.35, 34.37, 'until-evicted'),
    trim: slows(withinASample(1.5)),
  },
  sawtooth: { linear: { cache: 'sawtooth', slc_bytes: about(12 * GIB), slc_bytes_per_s: about(450 * MIB) } },
};

function mismatches(result, expected) {
  const found = { ...result.details, ...result.metrics, ...result.verdicts };
  const holds = (value, want) => (typeof want === 'object' ? value >= want.from && value <= want.to : value === want);
  return Object.entries(expected)
    .filter(([name, want]) => !holds(found[name], want))
    .map(([name, want]) => `${result.test}: ${name} is ${found[name]}, not ${JSON.stringify(want)}`);
}

let lab;
const runs = {};

before(async () => {
  lab = await startLab(null);
  const profiles = Object.keys(PUBLISHED);
  const { drives } = await lab.startAgent({ simulate: profiles });
  for (const profile of profiles) {
    const tests = Object.keys(PUBLISHED[profile]).map((id) => ({ id, ...TESTS[id] }));
    const drive = drives.find(({ path }) => path === `sim:${profile}`);
    [runs[profile]] = await lab.submit({ tests }, drive, { nonstandard: false });
  }
});

after(() => lab.close());

test('every built-in profile has its figures here, or in the tests of qualification', () => {
  const qualified = ['odd-one', 'counterfeit', 'bad-blocks', 'forgetful', 'short-lived', 'long-lived'];
  const files = fs.readdirSync(new URL('../../configs/profiles', import.meta.url));
  assert.deepEqual(files.sort(), [...Object.keys(PUBLISHED), ...qualified].map((name) => `${name}.yaml`).sort());
});

for (const [profile, expected] of Object.entries(PUBLISHED)) {
  test(`the figures of ${profile} are found again`, async (t) => {
    const { results } = await lab.finished(runs[profile]);
    assert.deepEqual(results.map((result) => result.test), Object.keys(expected));
    for (const result of results) t.diagnostic(result.sentence);
    assert.deepEqual(results.flatMap((result) => mismatches(result, expected[result.test])), []);
  });
}

test('a steady-state test reports its first steady window', async () => {
  const { drives } = await lab.startAgent({ bench: 'rounds', simulate: ['three-phase'] });
  const tests = ['latency', 'saturation'].map((id) => ({ id, kind: 'steady-state', test: id, profile: 'enterprise' }));
  const { results } = await lab.runSuite({ tests }, drives[0]);
  assert.deepEqual(new Set(results.map((result) => result.verdicts.steady)), new Set(['yes']));
  const { metrics, details } = results.find((result) => result.details.tracked === 'latency_mean_ns');
  assert.ok(metrics.rounds < 25);
  const window = details.rounds.slice(details.window_from - 1);
  assert.equal(window.length, 5);
  assert.ok(Math.min(...window) <= metrics.latency_mean_ns && metrics.latency_mean_ns <= Math.max(...window));
  assert.deepEqual(mismatches(results.at(-1), { iops: between(10e3, 20e3) }), []);
});
