// The real agent on the kernel's real drivers, against QEMU's emulated drives. Two guests run side by
// side, as one mostly works and the other mostly waits. The cases of each run in order.
import { after, before, describe } from 'node:test';

import { controlCases } from './cases/controls.mjs';
import { identityCases } from './cases/identity.mjs';
import { measurementCases } from './cases/measurement.mjs';
import { pluggingCases } from './cases/plugging.mjs';
import { movingCases, qualificationCases } from './cases/qualification.mjs';
import { upsetCases } from './cases/upsets.mjs';
import { Bench } from './support/bench.mjs';

describe('emulated drives', { concurrency: true }, () => {
  describe('that stay in place', { concurrency: 1 }, () => {
    const lab = new Bench(null);
    before(() => lab.start());
    after(() => lab.close());

    identityCases(lab);
    measurementCases(lab);
    controlCases(lab);
  });

  describe('that come, go and fail', { concurrency: 1 }, () => {
    const lab = new Bench(null);
    before(async () => {
      await lab.start();
      await lab.startAgent(lab.flags);
    });
    after(() => lab.close());

    pluggingCases(lab);
    qualificationCases(lab);
    upsetCases(lab); // After its suspend, the guest notices no drive in its bay.
    movingCases(lab);
  });
});
