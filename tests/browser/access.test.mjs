// Signing in, what each role sees, and every page on a narrow screen.
import assert from 'node:assert/strict';
import test from 'node:test';

import { button, confirm, isFirefox, link, randomReads, row, seen, signIn, startDashboard, visit } from './support.mjs';

const PAGES = ['/', '/queue', '/runs', '/runs/1?result=1', '/runs/2', '/compare', '/compare?runs=1', '/drives'].concat([
  '/drives/1',
  '/suites',
  '/suites/suite-1',
  '/traces',
  '/traces/app-calc',
  '/imports',
  '/reference',
]);
const OPERATOR_PAGES = ['/queue/new?drives=1&suite=quick', '/suites/~new', '/tokens', '/audit'];
const CHANGING =
  /Queue a run|Hold|Resume|Cancel|Repeat|Edit|Copy|Delete|Note…|Exclude|Save…|New |Upload|Import$|Move|Analyse|Tokens/;

async function changingControls(page) {
  const controls = await page
    .locator('button:not(.route, .copyable *), a.button, nav a')
    .evaluateAll((all) => all.map((one) => one.textContent || one.title));
  return controls.filter((text) => CHANGING.test(text));
}

async function manageTokens(page, lab) {
  await link(page, 'Tokens').click();
  await button(page, 'New token…').click();
  await page.getByLabel('Name').fill('editor');
  await button(page, 'Make the token').click();
  const token = await page.getByRole('textbox', { name: 'Token', exact: true }).inputValue();
  await confirm(page, 'Done');
  assert.equal((await lab.as(token).get('/me')).role, 'viewer');
  await button(row(page, 'editor'), 'Revoke…').click();
  await confirm(page, 'Revoke');
  assert.equal((await lab.as(token).request('GET', '/me')).status, 401);
  await link(page, 'Audit log').click();
  await row(page, 'editor').nth(1).waitFor();
}

test('the dashboard knows who is looking', async (t) => {
  const { lab, check } = await startDashboard(t);
  const { drives } = await lab.startAgent({ simulate: ['three-phase'] });
  await lab.runSuite(randomReads({ fills: 0, duration: '5s' }), drives[0]);
  await lab.submit('quick', drives[0], { hold: true });

  await check('a token signs in, and no script can read it', { role: null, expected: /401/ }, async (page) => {
    await page.goto('/runs/1');
    await page.getByLabel('Token').fill('wrong');
    await button(page, 'Sign in').click();
    await page.getByRole('alert').waitFor();
    await page.getByLabel('Token').fill(lab.token('viewer'));
    await button(page, 'Sign in').click();
    await seen(page, 'Random read');
    const readable = await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage]));
    assert.equal(readable, '["",{},{}]');
    await button(page, 'Sign out').click();
    await page.getByLabel('Token').waitFor();
  });

  await check('a link signs in, until its token is revoked', { role: null, expected: /401|net::ERR/ }, async (page) => {
    await signIn(page, (await lab.api.post('/tokens', { name: 'guest', role: 'viewer' })).token);
    assert.equal(page.url(), `${lab.url}/`);
    await lab.api.delete('/tokens/guest');
    await button(page, 'Sign in').waitFor();
  });

  await check('a viewer sees no control that changes anything', { role: 'viewer' }, async (page) => {
    for (const path of [...PAGES, ...OPERATOR_PAGES]) {
      await visit(page, path);
      assert.deepEqual(await changingControls(page), [], path);
    }
  });

  const phone = { viewport: { width: 375, height: 700 }, colorScheme: 'dark' };
  await check('every page fits a narrow screen', phone, async (page) => {
    for (const path of [...PAGES, ...OPERATOR_PAGES]) {
      await visit(page, path);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), path);
      assert.notDeepEqual(await changingControls(page), [], path);
    }
    // Firefox's driver has no say in the system's theme.
    if (!isFirefox) assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  });

  await check('tokens are made and revoked, and the audit log tells', (page) => manageTokens(page, lab));

  await check('the API reference is reached and searched by keyboard', async (page) => {
    await page.keyboard.type('ga');
    await page.getByText('/drives', { exact: true }).waitFor();
    await page.keyboard.type('/post /runs/{id}/cancel');
    await page.getByText('/drives', { exact: true }).waitFor({ state: 'detached' });
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await seen(page, 'Answers');
  });

  await check('what does not exist says so', { expected: /404/ }, async (page) => {
    await page.goto('/runs/999');
    await seen(page.getByRole('alert'), /no .*run/i);
    await page.goto('/nowhere');
    await seen(page, 'There is no page at this address');
  });
});
