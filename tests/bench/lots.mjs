// A buyer's lot: 2,000 drives of one model, each with a run of review-2018.
import assert from 'node:assert/strict';

import { multiplyRuns, runReviews, timesOf } from './runs.mjs';
import { atMost, report } from './support/figures.mjs';
import { inLab, peakResidentMiB, query } from './support/machine.mjs';

const DRIVES = 2000;
const MEASURED = 20;

// Gives each copied run a drive of its own, and mixes up their order, since a sorted lot is quickly sorted.
const OWN_DRIVES = `
  INSERT INTO drives (id, key, bench, path, model, serial, firmware, interface, target, capacity_bytes, traits)
    SELECT r.id, 'copy-' || r.id, d.bench, d.path, d.model, 'COPY' || r.id, d.firmware, d.interface, d.target, d.capacity_bytes, d.traits
    FROM runs r JOIN drives d ON d.id = r.drive WHERE r.id > ${MEASURED} ORDER BY r.id;
  UPDATE runs SET drive = id;
  UPDATE results SET metrics = (SELECT json_group_object(key, value * (1 + random() / 1e21)) FROM json_each(metrics))
    WHERE state = 'done';`;

export function measureLot() {
  return inLab(async (lab) => {
    await runReviews(lab, Array(MEASURED).fill('small-cache'));
    await multiplyRuns(lab, DRIVES / MEASURED);
    await lab.daemon.stop();
    await query(lab, OWN_DRIVES);
    await lab.startDaemon();
    const path = '/compare?suite=review-2018&group=model';
    const { rows } = await lab.api.get(path);
    assert.equal(rows[0].cells[0].n, DRIVES);
    report(`${DRIVES} runs by model, all ${rows.length} figures`, await timesOf(lab, path), 'ms', atMost(1000));
    report("the daemon's peak memory", peakResidentMiB(lab.daemon), 'MiB', atMost(256));
  });
}
