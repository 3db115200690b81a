// Takes a lab through every operation, and holds each request and reply to the OpenAPI document.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import Ajv from 'ajv';

import { Api, MiB, startLab, until } from './support/index.mjs';
import { addScriptedBench, failNextJob, followEvents, TINY_SUITE } from './support/wire.mjs';

// Clients must allow for new keys, but the document must have all that this release sends.
function closeObjects(value) {
  if (Array.isArray(value)) return value.map(closeObjects);
  if (value === null || typeof value !== 'object') return value;
  const copy = Object.fromEntries(Object.entries(value).map(([key, member]) => [key, closeObjects(member)]));
  return value.properties && value.type ? { additionalProperties: false, ...copy } : copy;
}

// A closed part would refuse the keys of the others.
function joinParts(schemas) {
  for (const [name, { allOf }] of Object.entries(schemas).filter(([, schema]) => schema.allOf)) {
    const parts = allOf.map((part) => (part.$ref ? schemas[part.$ref.split('/').at(-1)] : part));
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    schemas[name] = { type: 'object', properties, required: parts.flatMap((part) => part.required) };
  }
}

class Contract {
  #ajv = new Ajv({ allErrors: true, logger: false, format: 'full', unknownFormats: 'ignore' });
  faults = new Set();

  constructor(document) {
    joinParts(document.components.schemas);
    this.components = closeObjects(document.components);
    this.operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        title: `${method.toUpperCase()} ${path}`,
        pattern: new RegExp(`^${method} ${path.replace(/{\w+}/g, '[^/]+')}$`, 'i'),
      })),
    );
    this.untried = new Set(this.operations.map(({ title }) => title));
  }

  checkValue(schema, value, what) {
    const validate = this.#ajv.compile({ ...closeObjects(schema), components: this.components });
    if (validate(value)) return;
    for (const { dataPath, message, params } of validate.errors) {
      this.faults.add(`${what}: ${dataPath.replace(/\[\d+]/g, '[]')} ${message} ${params.additionalProperty ?? ''}`);
    }
  }

  checkExchange(method, path, body, answer) {
    const line = `${method} ${path.replace(/^\/api\/v1|\?.*/g, '')}`;
    const { title, requestBody, responses } = this.operations.find(({ pattern }) => pattern.test(line));
    let response = responses[answer.status] ?? (answer.status >= 400 && responses.default);
    assert.ok(response, `${title} does not describe ${answer.status}`);
    if (response.$ref) response = this.components.responses[response.$ref.split('/').at(-1)];
    const type = answer.headers.get('content-type')?.split(';')[0];
    assert.ok(type ? response.content?.[type] : !response.content, `${title} does not describe ${type}`);
    if (answer.json) this.checkValue(response.content[type].schema, answer.json, `${title} ${answer.status}`);
    if (answer.status >= 300) return;
    this.untried.delete(title);
    if (body?.constructor === Object)
      this.checkValue(requestBody.content['application/json'].schema, body, `${title} request`);
  }
}

class CheckedApi extends Api {
  constructor(api, contract) {
    super(api.url, api.token);
    this.contract = contract;
  }

  async request(method, path, body, headers) {
    const answer = await super.request(method, path, body, headers);
    this.contract.checkExchange(method, path, body, answer);
    return answer;
  }
}

const getAll = (api, ...paths) => Promise.all(paths.map((path) => api.get(path)));

async function visitRuns(lab, contract) {
  const { api } = lab;
  const agent = await lab.startAgent({ drives: [lab.scratchFile('disk', 64 * MiB)], simulate: ['two-stage'] });
  const [file, simulated] = agent.drives;
  await api.patch(`/drives/${simulated.id}`, {
    label: 'A',
    spec: { tbw_bytes: 6e14, price: 59.9, currency: 'USD', tags: ['x'] },
  });
  await api.post('/runs', { suite: 'quick', drives: [simulated.id], nonstandard: true, dry_run: true });
  const standard = await lab.runSuite(
    {
      tests: [
        { id: 'write', kind: 'linear-write' },
        { id: 'heat', kind: 'thermal' },
      ],
    },
    simulated,
  );

  const stream = await followEvents(lab);
  contract.untried.delete('GET /events');
  const [long] = await lab.submit({ ...TINY_SUITE, method: { ...TINY_SUITE.method, duration: '10m' } }, file);
  await until(async () => (await api.get(`/drives/${file.id}/live`)).samples.length > 0);
  await until(() => stream.events.some(({ drives }) => drives.some(({ activity }) => activity?.iops)));
  for (const event of stream.events) contract.checkValue({ $ref: '#/components/schemas/LabEvent' }, event, 'event');
  await getAll(
    api,
    '/benches',
    '/drives',
    `/drives/${file.id}`,
    `/drives/${simulated.id}/live`,
    `/drives/${simulated.id}/health`,
    '/runs?limit=1',
    `/runs/${long.id}/timeline`,
  );
  await api.patch(`/runs/${long.id}`, { priority: 1, note: 'n' });
  for (const verb of ['hold', 'resume', 'cancel']) await api.post(`/runs/${long.id}/${verb}`);
  await until(async () => (await api.request('DELETE', `/runs/${long.id}`)).status === 204);

  const result = `/results/${standard.results[0].id}`;
  await api.patch(result, { note: 'n', corrections: { slc_bytes: { value: 1e9, note: 'by eye' } } });
  await api.post(`/runs/${standard.id}/analyse`);
  await getAll(api, result, `${result}/samples?limit=5`, `${result}/samples?points=5`, `${result}/cycles`, `/runs/${standard.id}/timeline`);
  await getAll(api, `/runs/${standard.id}/samples?to_ms=2000`, `/runs/${standard.id}/samples.csv?to_ms=2000`);
  return standard;
}

async function visitAgents(lab) {
  const bench = await addScriptedBench(lab, 'scripted', 2);
  Object.assign(bench.drives[1], { state: 'refused', reason: 'it waits in a bay', admittable: true });
  await bench.hello();
  const [ready, waiting] = await lab.api.list('/drives?bench=scripted');
  const [run] = await lab.submit(TINY_SUITE, ready);
  await failNextJob(bench, 'broken');
  await lab.finished(run, 'failed');
  await lab.api.post(`/runs/${run.id}/acknowledge`);
  await lab.api.post(`/drives/${waiting.id}/admit`, { serial: waiting.serial });
  await lab.submit(TINY_SUITE, ready);
  await bench.hello({ leaving: true });
  await addScriptedBench(lab, 'other').then((other) => other.hello({ drives: bench.drives.slice(0, 1) }));
  await lab.api.post(`/drives/${ready.id}/move`, { bench: 'other' });
  await lab.api.get('/store');
  const retired = await lab.startAgent({ bench: 'retired', simulate: ['tiny-cache'] });
  await retired.stop();
  const { id } = (await lab.api.list('/benches')).at(-1);
  await until(async () => (await lab.api.request('DELETE', `/benches/${id}`)).status === 204);
}

async function visitImports({ api }) {
  const table = 'drive,test,value,unit\nOld,Boot,12.5,s\nOlder,Boot,14,s\nOldest,Boot,15,s\n';
  const [old, older, oldest] = (await api.post('/imports?name=old.csv', table)).items;
  await api.post('/imports', 'drive,price\nOld,5 EUR\n');
  await api.post('/imports/preview?model=Old&kind=linear-write&capacity=9GB', 's,MB/s\n1,5\n2,5\n');
  await api.post(`/drives/${older.drive}/merge`, { into: old.drive });
  await api.delete(`/drives/${oldest.drive}?with_runs=true`);
  await getAll(api, '/imports', '/imports/1/original', '/drives');
}

async function visitReports({ api }, run) {
  const result = `/results/${run.results[0].id}`;
  const ofAll = `runs=${(await api.list('/runs')).map(({ id }) => id)}`;
  const { sections } = await api.get(`/compare?${ofAll}`);
  await api.get(`/compare/tables?${ofAll}`);
  const table = `/compare/tables/${sections.flatMap(({ tables }) => tables)[0].id}`;
  const [compared, own] = await getAll(api, `/compare/charts?${ofAll}`, `${result}/charts`);
  const charts = [
    `/compare/charts/${compared.items[0].id}?${ofAll}`,
    `${result}/charts/${own.items[0].id}?units=binary`,
  ];
  for (const format of ['json', 'svg']) await getAll(api, ...charts.map((chart) => `${chart}&format=${format}`));
  for (const format of ['json', 'csv', 'md', 'xlsx', 'html']) {
    await getAll(api, `/compare?${ofAll}&format=${format}`, `${table}?${ofAll}&format=${format}`);
  }
  await getAll(api, '/leagues', '/results', '/results?format=csv');
  await api.put('/comparisons/saved', { runs: [run.id] });
  await getAll(api, '/comparisons', '/comparisons/saved', `${result}/samples.csv`);
  await api.delete('/comparisons/saved');
}

async function visitTraces(lab) {
  const { hash } = await lab.api.put('/traces/own', 'fio version 2 iolog\nf add\nf open\nf read 0 4096\n');
  await lab.api.patch('/traces/own', { description: 'mine' });
  await getAll(lab.api, '/traces', '/traces/own');
  await lab.as('agent').get(`/agent/traces/${hash}`);
  await lab.api.delete('/traces/own');
}

async function visitTheRest(lab) {
  const { api } = lab;
  await api.post('/tokens', { name: 'b', role: 'agent', bench: 'b' });
  await api.post('/session', { token: lab.token('viewer') });
  await api.put('/suites/own', TINY_SUITE);
  await api.put('/suites/own?dry_run=true', TINY_SUITE);
  await getAll(
    api,
    '/me',
    '/tokens',
    '/audit',
    '/kinds',
    '/suites',
    '/suites/own',
    '/suites/own/versions',
    '/tags',
    '/suites/quick',
    '/metrics',
    '/backup',
    '/openapi.json',
  );
  for (const path of ['/tokens/b', '/session', '/suites/own']) await api.delete(path);
  await api.request('PUT', '/suites/bad', 'tests:\n  - {id: a, kind: no}\n');
  await api.request('GET', '/runs/999');
  await lab.as(null).request('GET', '/runs');
}

test('the OpenAPI document describes every real reply', async (t) => {
  const lab = await startLab(t);
  const document = await lab.api.get('/openapi.json');
  const contract = new Contract(document);
  const plain = lab.as.bind(lab);
  lab.as = (who) => new CheckedApi(plain(who), contract);

  for (const [, reference] of JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]+)"/g)) {
    assert.ok(
      reference.split('/').reduce((value, key) => value?.[key], document),
      `${reference} is not defined`,
    );
  }
  assert.equal(new Set(contract.operations.map(({ operationId }) => operationId)).size, contract.operations.length);

  const run = await visitRuns(lab, contract);
  await visitAgents(lab);
  await visitImports(lab);
  await visitReports(lab, run);
  await visitTraces(lab);
  await visitTheRest(lab);
  assert.deepEqual([...contract.faults], []);
  assert.deepEqual([...contract.untried], [], 'operations that this test does not visit');
});
