// Discards, health, temperatures, purges and the write cache.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { CAPACITY, MIB } from '../support/bench.mjs';
import { heating, NO_PREPARATION, SHORT } from '../support/suites.mjs';

const SENSOR_C = 50; // QEMU's one temperature

// These begin with a purge, and turn the write cache off.
const purging = (settings) => ({
  method: { ...NO_PREPARATION, trim: true },
  tests: [{ id: 'purging', kind: 'steady-state', profile: 'enterprise', ...settings }],
});
const SATURATE = purging({ test: 'saturation', region: '4MiB', duration: '500ms' });
const ENDLESS = purging({ test: 'latency', duration: '1h' });

export function controlCases(lab) {
  test('a short suite runs to its end on NVMe, with discards, SMART and the facts of the bench', async () => {
    const run = await lab.runSuite(SHORT, await lab.ready('NVME-A'));
    const [small, normal] = run.results;
    assert.equal(small.state, 'skipped');
    assert.ok(normal.metrics.iops > 0);
    assert.deepEqual(normal.flags.filter((flag) => flag.code.startsWith('foreign')), []);
    assert.ok(lab.isZero('a', 8 * MIB), 'the fill was discarded');
    assert.ok(!lab.isZero('a', 0), 'the region was written');
    assert.ok(run.health.differences.written_bytes >= CAPACITY);
    assert.equal(run.health.after.values.temperature_c, SENSOR_C);
    assert.equal(run.drive_facts.link, 'PCIe 2.5 GT/s x1');
    assert.equal(run.bench_facts.kernel, await lab.shell('uname -r'));
    assert.equal(run.drive_facts.critical_temperature_c, 100);
    assert.equal(run.bench_facts.iommu, 'off');
    assert.ok(run.bench_facts.mitigations.spectre_v2);
  });

  test('a short suite runs to its end on SATA', async () => {
    const run = await lab.runSuite(SHORT, await lab.ready('SATA-A'));
    for (const result of run.results) {
      assert.ok(result.metrics.iops > 0);
      assert.deepEqual(result.flags.filter((flag) => flag.code.startsWith('foreign')), []);
    }
    assert.ok(lab.isZero('sata-a', 8 * MIB), 'the fill was discarded');
    assert.equal(run.health.after.values.smart_passed, 1);
    assert.equal(run.health.differences.ata_5_Reallocated_Sector_Ct, 0);
    assert.equal(run.drive_facts.driver, 'ahci');
    assert.equal(run.drive_facts.device_queue_depth, 32);
  });

  test('what a drive lacks is refused with a reason', async () => {
    const drive = await lab.ready('SAS-A');
    const answer = await lab.api.request('POST', '/runs', { suite: 'review-2018', drives: [drive.id] });
    assert.equal(answer.status, 422);
    assert.match(answer.json.detail, /discard/);
    await assert.rejects(lab.submit(heating('1s'), drive), /no temperature sensor/);
  });

  test('temperatures come with the samples, and a run stops at the limit', async () => {
    const drive = await lab.ready('NVME-A');
    const [result] = (await lab.runSuite(heating('1s'), drive)).results;
    assert.equal(Math.round(result.metrics.peak_c), SENSOR_C);
    assert.equal(Math.round((await lab.api.list(`/results/${result.id}/samples`)).at(-1).temperature_c), SENSOR_C);
    await lab.stopAgent('TERM');
    await lab.startAgent([...lab.flags, '--temperature-limit 45']);
    const [run] = await lab.submit(heating('1h'), drive);
    assert.match((await lab.finished(run, 'failed')).error, /45 °C/);
    await lab.stopAgent('TERM');
    await lab.startAgent(lab.flags);
  });

  test('a purge formats NVMe at its own sector size, and discards elsewhere', async () => {
    const { path } = lab.disks['NVME-A'];
    await lab.shell(`dd if=/dev/urandom of=${path} bs=1M seek=31 count=1 oflag=direct`);
    const formatted = await lab.runSuite(SATURATE, await lab.ready('NVME-A'));
    assert.equal((await lab.stepOf(formatted, 'purge')).facts.method, 'nvme-format');
    assert.ok(lab.isZero('a', 31 * MIB));
    assert.equal(await lab.shell(`blockdev --getss ${path}`), '4096');
    assert.equal((await lab.stepOf(formatted, 'write-cache')).facts.write_cache, false);
    assert.deepEqual(formatted.results[0].flags.filter((flag) => flag.code.startsWith('foreign')), []);
    const discarded = await lab.runSuite(SATURATE, await lab.ready('SATA-A'));
    const { facts } = await lab.stepOf(discarded, 'purge');
    assert.equal(facts.method, 'discard');
    assert.match(facts.method_reason, /neither a sanitize nor a security erase/);
  });

  test('the write cache and merging are put back after a run, and after a crash', async () => {
    const folder = lab.sysfsFolder('SATA-A');
    const settings = `echo $(cat ${folder}/device/scsi_disk/*/cache_type ${folder}/queue/nomerges)`;
    const drive = await lab.ready('SATA-A');
    assert.equal(await lab.shell(settings), 'write back 0');
    const [run] = await lab.submit(ENDLESS, drive);
    await lab.untilTrue(`${settings} | grep through`);
    await lab.stopAgent('KILL');
    await lab.api.post(`/runs/${run.id}/cancel`);
    assert.equal(await lab.shell(settings), 'write through 2');
    await lab.startAgent(lab.flags);
    await lab.untilTrue(`${settings} | grep 'back 0'`);
    await lab.finished(run, 'cancelled');
  });
}
