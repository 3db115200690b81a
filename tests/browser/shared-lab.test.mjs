// A lab that several operators share and leave overnight. One lab and one page serve all of these steps.
import test from 'node:test';

import { addScriptedBench } from '../e2e/support/wire.mjs';
import { comfortSteps } from './shared-lab/comforts.mjs';
import { comparisonSteps } from './shared-lab/comparisons.mjs';
import { confirmedSteps } from './shared-lab/confirmed.mjs';
import { qualificationSteps } from './shared-lab/qualification.mjs';
import { troubleSteps } from './shared-lab/trouble.mjs';
import { randomReads, startDashboard } from './support.mjs';

test('the dashboard is safe to share and to leave overnight', async (t) => {
  const { lab, step } = await startDashboard(t);
  const { drives } = await lab.startAgent({ simulate: ['three-phase', 'small-cache', 'small-cache'] });
  await lab.api.put('/suites/reads', randomReads({ fills: 1, region: '512MiB', duration: '5s' }));
  const runs = [await lab.runSuite('reads', drives[0]), await lab.runSuite('reads', drives[1])];
  // Its agent does nothing until a step tells it to, so runs stay as they are put.
  const bench = await addScriptedBench(lab);
  const [slowDrive] = await lab.api.list('/drives?bench=scripted');
  const colleague = lab.as((await lab.api.post('/tokens', { name: 'bob', role: 'operator' })).token);

  const scene = { lab, drives, runs, bench, slowDrive, colleague };
  for (const steps of [comparisonSteps, confirmedSteps, troubleSteps, comfortSteps, qualificationSteps])
    for (const [title, body] of Object.entries(steps)) {
      // Or the daemon would take its silence for an outage.
      await bench.hello();
      await step(title, (page) => body(page, scene));
    }
});
