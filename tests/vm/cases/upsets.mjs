// What voids a test although no other program touches the drive.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { NO_PREPARATION } from '../support/suites.mjs';

const reading = (method) => ({
  method: { ...NO_PREPARATION, region: '1MiB', ...method },
  tests: [{ id: 'read', kind: 'io', pattern: 'random', read_percent: 100, block: '4KiB' }],
});

export function upsetCases(lab) {
  const errorsOf = async (run) => (await lab.timeline(run)).flatMap((entry) => entry.error ?? []);

  test('after a controller reset the test is repeated, and its result tells of it', async () => {
    const [run] = await lab.submit(reading({ duration: '1h' }), await lab.ready('NVME-M'));
    await lab.untilRun(run, (now) => now.current?.step === 'measure');
    await lab.shell('echo 1 >$(ls /sys/bus/pci/devices/0000:04:00.0/nvme/*/reset_controller)');
    const [result] = (await lab.untilRun(run, (now) => now.results[0].attempt === 2)).results;
    assert.deepEqual(await errorsOf(run), ["the drive's controller was reset during the test"]);
    assert.match(result.flags.find((flag) => flag.code === 'controller-reset').message, /nvme nvme\d+: .* queues/);
    await lab.api.post(`/runs/${run.id}/cancel`);
  });

  test('a suspend spoils a pause and a job', async () => {
    const [pausing] = await lab.submit(reading({ pause: '1h' }), await lab.ready('SATA-A'));
    const [working] = await lab.submit(reading({ duration: '1h' }), await lab.ready('NVME-M'));
    await lab.untilRun(pausing, (now) => now.waiting?.reason === 'pause');
    await lab.untilRun(working, (now) => now.current?.step === 'measure');
    await lab.guest.suspend();
    for (const [run, place] of [[working, 'test'], [pausing, 'pause']]) {
      const [result] = (await lab.untilRun(run, (now) => now.results[0].attempt === 2)).results;
      assert.match(JSON.stringify(await lab.timeline(run)), new RegExp(`the bench was suspended for [^"]* during the ${place}`));
      assert.deepEqual(result.flags, []);
      await lab.api.post(`/runs/${run.id}/cancel`);
    }
  });
}
