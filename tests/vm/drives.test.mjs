// The real agent on the kernel's real drivers, against QEMU's emulated drives. The cases share one
// guest and run in order.
import { after, before, describe } from 'node:test';

import { controlCases } from './cases/controls.mjs';
import { identityCases } from './cases/identity.mjs';
import { measurementCases } from './cases/measurement.mjs';
import { pluggingCases } from './cases/plugging.mjs';
import { qualificationCases } from './cases/qualification.mjs';
import { upsetCases } from './cases/upsets.mjs';
import { Bench } from './support/bench.mjs';

describe('emulated drives', () => {
  const lab = new Bench(null);
  before(() => lab.start());
  after(() => lab.close());

  identityCases(lab);
  measurementCases(lab);
  controlCases(lab);
  pluggingCases(lab);
  qualificationCases(lab);
  upsetCases(lab);
});
