// Endurance tests on drives that really leave the bus, fail writes, or go to another bench.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { CAPACITY, MIB } from '../support/bench.mjs';
import { NO_PREPARATION } from '../support/suites.mjs';

const wearing = (settings) => ({ method: NO_PREPARATION, tests: [{ id: 'wear', kind: 'endurance', ...settings }] });

export function qualificationCases(lab) {
  async function admit(serial) {
    const drive = await lab.untilDrive((now) => now.serial === serial && now.admittable);
    await lab.api.post(`/drives/${drive.id}/admit`, { serial });
  }

  async function start(serial, settings) {
    await admit(serial);
    const [run] = await lab.submit(wearing(settings), await lab.ready(serial));
    return run;
  }

  test('an endurance test goes on after its drive was unplugged in mid-cycle, and accuses it of nothing', async () => {
    await lab.plugIntoBay('NVME-W');
    // Until it is unplugged, which it therefore is in its first cycle.
    const unlimited = { bps: 0, bps_rd: 0, bps_wr: 0, iops_rd: 0, iops_wr: 0 };
    await lab.guest.monitor('block_set_io_throttle', { id: 'in-bay', iops: 60, ...unlimited });
    const run = await start('NVME-W', { load: 'jesd219', volume: '1TB' });
    await lab.untilRun(run, (now) => now.current?.step === 'cycle');
    await lab.unplugBay();
    const { results: [away] } = await lab.untilRun(run, (now) => now.waiting?.message.includes('counts as dead in'));
    await lab.guest.monitor('device_add', { driver: 'nvme', id: 'in-bay', bus: 'slot3', serial: 'NVME-W', drive: 'NVME-W' });
    await admit('NVME-W');
    await lab.untilRun(run, (now) => now.results[0].metrics.cycles > away.metrics.cycles);
    await lab.api.post(`/runs/${run.id}/cancel`);
    await lab.ready('NVME-W');
    const cycles = await lab.api.list(`/results/${away.id}/cycles`);
    assert.equal(cycles.filter(({ end }) => end === 'prepared').length, 1);
    assert.ok(cycles.some(({ end }) => end === 'unplugged'), JSON.stringify(cycles));
    assert.equal(cycles.at(-1).errors, 0);
    await lab.unplugBay();
  });

  test("a drive that fails writes has died, with its last health and the kernel's messages", async () => {
    const failure = { event: 'write_aio', iotype: 'write', sector: (2.5 * MIB) / 512 };
    await lab.plugIntoBay('NVME-X', { 'inject-error': [failure] });
    const run = await lab.finished(await start('NVME-X', { static: '1MiB' }));
    const [{ verdicts, metrics, details }] = run.results;
    assert.deepEqual([run.acceptance, verdicts.endurance, metrics.cycles], ['fail', 'died', 0]);
    assert.ok(metrics.written_bytes >= MIB && metrics.written_bytes < 2 * CAPACITY, `${metrics.written_bytes}`);
    assert.match(details.death.kernel_messages.join('\n'), /error, dev nvme\d+n1, sector \d+ op 0x1:\(WRITE\)/);
    assert.equal(details.death.health.percent_used, 0);
    await lab.unplugBay();
  });
}

// It ends the bench's agent.
export function movingCases(lab) {
  test('an endurance test follows its drive to another bench, which finds its static data sound', async () => {
    const drive = await lab.ready('NVME-A');
    const [run] = await lab.submit(wearing({ volume: '1TB' }), drive);
    await lab.untilRun(run, (now) => now.current?.step === 'cycle');
    await lab.stopAgent('TERM');
    const { results: [left] } = await lab.api.get(`/runs/${run.id}`);
    await lab.startAgent(['--drive serial:NVME-A'], { bench: 'other', state: '/tmp/other' });
    await lab.untilDrive((now) => now.may_be === drive.id);
    await lab.command(['drives', 'move', drive.id, 'other']);
    await lab.untilRun(run, (now) => now.results[0].metrics.cycles > left.metrics.cycles);
    const cycles = await lab.api.list(`/results/${left.id}/cycles`);
    assert.equal(cycles.filter(({ end }) => end === 'prepared').length, 1);
    assert.equal(cycles.at(-1).errors, 0);
    await lab.api.post(`/runs/${run.id}/cancel`);
  });
}
