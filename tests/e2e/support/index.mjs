// The harness of the end-to-end and browser tests: real programs from $SSDLAB_BUILD, on loopback.
//
//   test('a suite runs', async (t) => {
//     const lab = await startLab(t);
//     const agent = await lab.startAgent({ drives: [lab.scratchFile('disk', 64 * MiB)] });
//     const run = await lab.runSuite({ method: {...}, tests: [...] }, agent.drives[0]);
//   });
export { Api } from './api.mjs';
export { needsRoot } from './disks.mjs';
export { Lab, startLab } from './lab.mjs';
export { freePort, Program, programPath } from './program.mjs';
export { sleep, until } from './wait.mjs';

export const KiB = 1024;
export const MiB = 1024 * KiB;
export const GiB = 1024 * MiB;
