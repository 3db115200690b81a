// What a reviewer and a report generator take away.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startLab } from './support/index.mjs';
import { unzip } from './support/zip.mjs';

const SUITE = {
  title: 'Shelf',
  method: { duration: '5s' },
  tests: [
    { id: 'read', kind: 'io', depth: [1, 32], headline: { depth: [1] } },
    { id: 'linear', kind: 'linear-write', sample_interval: '1s' },
  ],
};

test('a review of three drives', async (t) => {
  const lab = await startLab(t);
  const viewer = lab.as('viewer');
  const { drives } = await lab.startAgent({ simulate: ['two-stage', 'small-cache', 'gentle-drop'] });
  await lab.api.put('/suites/shelf', SUITE);
  const runs = await Promise.all((await lab.submit('shelf', drives)).map((run) => lab.finished(run)));
  for (const [index, price] of [40, 200, 25].entries()) {
    await lab.api.patch(`/drives/${drives[index].id}`, { spec: { price, currency: 'EUR' } });
  }
  const ids = runs.map(({ id }) => id);
  const fetchBytes = async (path) => (await viewer.request('GET', path)).bytes;

  await t.test('the conclusions open every format', async () => {
    const { scores, sections } = await viewer.get(`/compare?runs=${ids}`);
    assert.deepEqual(scores.map(({ place, best_buy }) => [place, best_buy]), [[3, false], [1, false], [2, true]]);
    const [verdict] = sections[0].summary;
    assert.match(verdict, /^Small cache .* is the best overall.* The best buy is Gentle drop .* at 25 EUR\.$/);
    const [weakness] = sections[0].assessments.at(-1).weaknesses;
    assert.equal((await viewer.get(`/compare/charts/${weakness.chart}?runs=${ids}`)).type, 'bars');
    for (const format of ['csv', 'md', 'html']) {
      const text = String(await fetchBytes(`/compare?runs=${ids}&format=${format}`));
      assert.ok(text.includes(verdict) && text.indexOf(verdict) < text.indexOf('Random read,'), format);
    }
    const workbook = unzip(await fetchBytes(`/compare?runs=${ids}&format=xlsx`));
    assert.match(workbook['xl/workbook.xml'], /<sheets><sheet name="Conclusions"/);
    assert.ok((await lab.cli(['compare', ...ids])).stdout.includes(verdict));
  });

  await t.test('the short form, as an article, has every picture that it links to', async () => {
    const files = unzip(await fetchBytes(`/compare?runs=${ids}&format=zip&form=short&width=400&title=Shelf`));
    const links = [...files['review.md'].matchAll(/\]\((pictures\/.+?)\)/g)].map(([, path]) => path);
    assert.ok(links.includes('pictures/price-against-score.png') && links.includes('pictures/linear-speed.png'));
    assert.deepEqual(links.filter((path) => !(path in files)), []);
    assert.ok(files['review.md'].startsWith('# Shelf') && 'tables/scores.csv' in files);
    assert.ok(!('tables/read.csv' in files));
  });

  await t.test('any row can be charted, and a sweep in any metric', async () => {
    const { rows } = await viewer.get(`/compare?runs=${ids[0]}`);
    const row = rows.find(({ point, metric }) => point.depth === 32 && metric === 'bytes_per_s');
    const bars = await viewer.get(`/compare/charts/${row.chart}?runs=${ids[0]}&units=decimal`);
    assert.ok(Math.abs(bars.series[0].y[0] / (row.cells[0].value / 1e6) - 1) < 1e-3);
    const curves = await viewer.get(`/compare/charts/read-bytes-per-s?runs=${ids[0]}&units=decimal`);
    assert.equal(curves.series[0].y[1], bars.series[0].y[0]);
  });

  await t.test("the league has each drive's newest run, or the one that is asked about", async () => {
    const again = await lab.runSuite('shelf', drives[0]);
    const idsOf = async (query) => (await viewer.get(`/compare?league=shelf${query}`)).runs.map(({ id }) => id);
    assert.deepEqual(await idsOf(''), [again.id, ids[1], ids[2]]);
    assert.deepEqual(await idsOf(`&with=${ids[0]}`), ids);
    assert.deepEqual(await viewer.list('/leagues'), [{ suite: 'shelf', drives: 3 }]);
    assert.equal((await viewer.request('GET', '/compare?league=shelf&target=real')).status, 404);
    assert.match((await lab.cli(['league', 'shelf'])).stdout, /Small cache[^]*Gentle drop.*Best buy[^]*Two-stage/);
  });

  await t.test('results come in pages, or as one tidy table, with their corrections', async () => {
    const [, , linear] = runs[1].results;
    await lab.api.patch(`/results/${linear.id}`, { corrections: { slc_bytes: { value: 1234567, note: 'By eye.' } } });
    const query = `model=${encodeURIComponent(drives[1].model)}`;
    const found = await viewer.list(`/results?${query}&limit=2`);
    assert.deepEqual(found.map(({ id, serial }) => [id, serial]), runs[1].results.map(({ id }) => [id, drives[1].serial]));
    const { stdout } = await lab.cli(['results', '--model', drives[1].model, '--kind', 'linear-write']);
    const [head, line] = stdout.replace('\uFEFF', '').trim().split(/\r?\n/).map((text) => text.split(','));
    const record = Object.fromEntries(head.map((name, index) => [name, line[index]]));
    assert.deepEqual([record.result, record.slc_bytes, record.corrected], [String(linear.id), '1234567', 'slc_bytes']);
  });

  await t.test('the command line saves a comparison, and replaces none unasked', async () => {
    const save = (...flags) => lab.cli(['comparisons', 'save', 'kept', ...ids, '--weights', 'reads:0', ...flags]);
    assert.equal((await save()).code, 0);
    assert.match((await save()).stderr, /--replace/);
    const { scores } = await viewer.get('/compare?name=kept');
    assert.equal(scores[1].overall, scores[1].parts['sustained-writes']);
  });

  await t.test("a spec sheet's own fields are shown", async () => {
    await lab.api.patch(`/drives/${drives[1].id}`, { spec: { extra: { DRAM: '512 MB' } } });
    const table = await viewer.get(`/compare/tables/specs?runs=${ids}`);
    assert.deepEqual([table.columns.at(-1).title, table.rows[1].cells.at(-1).text], ['DRAM', '512 MB']);
  });
});
