// What TypeScript programs rely on: a client generated from the daemon's document, and the dashboard's figures.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { transformSync } from 'esbuild';
import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';

import { startLab } from './support/index.mjs';

const readSource = (name) => fs.readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');

test('the dashboard prints figures as the daemon does', async () => {
  const { code } = transformSync(readSource('web/src/lib/figures.ts'), { loader: 'ts' });
  const figures = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const printers = {
    number: figures.printNumber,
    size: figures.printSize,
    speed: figures.printSpeed,
    duration: figures.printDuration,
  };
  for (const [form, cases] of Object.entries(JSON.parse(readSource('tests/fixtures/figures.json')))) {
    const [name, system] = form.split(' ').reverse();
    for (const [value, text] of cases) assert.equal(printers[name](value, system), text, `${form} ${value}`);
  }
});

test('a client generated from the served document compiles', async (t) => {
  const lab = await startLab(t);
  const document = await lab.as(null).get('/openapi.json');
  lab.writeFile('api.d.ts', astToString(await openapiTS(document)));
  const client = lab.writeFile('client.ts', readSource('tests/fixtures/client.ts.txt'));
  const options = { strict: true, noEmit: true, types: [], lib: ['lib.es2020.d.ts'], skipDefaultLibCheck: true };
  const program = ts.createProgram([client], options);
  const describe = ({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' ');
  assert.deepEqual(ts.getPreEmitDiagnostics(program).map(describe), []);
});
