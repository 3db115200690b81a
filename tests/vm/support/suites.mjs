// Small suites that several cases use.
export const NO_PREPARATION = { fills: 0, trim: false, pause: '0s' };
export const SHORT = {
  method: { fills: 1, trim: true, pause: '500ms', region: '8MiB', duration: '1s', sample_interval: '250ms' },
  tests: [{ id: 'mixed', kind: 'io', pattern: 'random', read_percent: 50, block: ['512B', '4KiB'], depth: 4 }],
};
export const heating = (duration) => ({ method: NO_PREPARATION, tests: [{ id: 'heat', kind: 'thermal', region: '8MiB', settle: '1s', duration }] });

export const codesOf = (result) => result.flags.map((flag) => flag.code);
