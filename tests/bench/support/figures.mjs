// How figures are taken, summed up, held to their targets and printed.

export const percentile = (values, share) => [...values].sort((a, b) => a - b)[Math.round(share * (values.length - 1))];
export const median = (values) => percentile(values, 0.5);
export const ratios = (values, others) => values.map((value, round) => value / others[round]);

export const atLeast = (limit) => ({ text: `at least ${limit}`, holds: (value) => value >= limit });
export const atMost = (limit) => ({ text: `at most ${limit}`, holds: (value) => value <= limit });
export const within = (percent) => ({ text: `1 ± ${percent}%`, holds: (value) => Math.abs(value - 1) <= percent / 100 });

export const missed = [];

const format = (value) => value.toLocaleString('en', { maximumSignificantDigits: Math.abs(value) < 2 ? 4 : 3 });

// One figure, or a list of them as its median and range.
export function report(name, figures, unit, target) {
  const values = [figures].flat();
  if (values.length === 0 || !values.every(Number.isFinite)) throw new Error(`${name}: not measured (${values})`);
  const value = median(values);
  const range = values.length > 1 ? ` (${format(Math.min(...values))} to ${format(Math.max(...values))})` : '';
  if (target && !target.holds(value)) missed.push(name);
  const verdict = target ? `${target.text}: ${target.holds(value) ? 'met' : 'MISSED'}` : '';
  console.log(`  ${name.padEnd(60)} ${`${format(value)} ${unit}${range}`.padEnd(44)} ${verdict}`.trimEnd());
}

// Each peer measures once a round, and another goes first each time. Gives each one's figures.
export async function alternate(rounds, peers) {
  const names = Object.keys(peers);
  const figures = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      figures[name].push(await peers[name]());
    }
  }
  return figures;
}

export async function millisecondsOf(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
