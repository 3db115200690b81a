// The Debian packages, installed into a folder by dpkg and used from there.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { after, before, describe, it } from 'node:test';
import zlib from 'node:zlib';

import { Lab, MiB, programPath, until } from './support/index.mjs';
import { TINY_SUITE } from './support/wire.mjs';

const PROGRAMS = ['ssdlab', 'ssdlab-agent'];
const run = (file, ...words) =>
  execFileSync(file, words, {
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` },
  });

describe('the packages', () => {
  const lab = new Lab(null);
  const installed = (path) => lab.path('root', path);
  const packageOf = (name) => lab.path(fs.readdirSync(lab.folder).find((file) => file.startsWith(`${name}_`)));
  const dpkg = (...words) =>
    run(
      'dpkg',
      `--root=${installed('')}`,
      `--log=${lab.path('dpkg.log')}`,
      '--force-script-chrootless,not-root,depends',
      ...words,
    );

  before(() => {
    run('cpack', '--config', programPath('CPackConfig.cmake'), '-B', lab.folder);
    fs.mkdirSync(installed('var/lib/dpkg'), { recursive: true });
    dpkg('--install', ...PROGRAMS.map(packageOf));
  });
  after(() => lab.close());

  it("keep the server's libraries off the bench", () => {
    const [daemon, agent] = PROGRAMS.map((name) => run('dpkg-deb', '--field', packageOf(name), 'Depends'));
    for (const library of [/libmicrohttpd/, /libsqlite3/]) {
      assert.match(daemon, library);
      assert.doesNotMatch(agent, library);
    }
    assert.match(agent, /liburing/);
  });

  it('run a suite from their own config files', async () => {
    const start = (name, command, config, ...flags) =>
      lab.spawn(installed(`usr/bin/${name}`), [command, '--config', installed(`etc/ssdlab/${config}.yaml`), ...flags]);
    const daemon = start('ssdlab', 'serve', 'daemon', '--data', lab.data, '--listen', '127.0.0.1:0');
    [, lab.url] = await daemon.printed(/listening on (\S+)/);
    const places = ['--daemon', lab.url, '--token-file', lab.tokenFile('agent'), '--state', lab.path('state')];
    const unedited = await start('ssdlab-agent', 'run', 'agent', ...places).ended;
    assert.equal(unedited.code, 2, 'the status that keeps systemd from restarting it');
    const agent = start(
      'ssdlab-agent',
      'run',
      'agent',
      ...places,
      '--bench',
      'b',
      '--drive',
      lab.scratchFile('disk', 64 * MiB),
    );
    const [drive] = await until(async () => (await lab.api.list('/drives')).length > 0 && lab.api.list('/drives'));
    assert.ok((await lab.runSuite(TINY_SUITE, drive)).results[0].metrics.iops > 0);
    assert.equal((await lab.api.get('/suites/quick')).built_in, true);
    assert.deepEqual([(await agent.stop()).code, (await daemon.stop()).code], [0, 0]);
  });

  it('have example configs whose every key is a flag', () => {
    for (const [name, command, config] of [
      ['ssdlab', 'serve', 'daemon'],
      ['ssdlab-agent', 'run', 'agent'],
    ]) {
      const help = run(installed(`usr/bin/${name}`), command, '--help');
      const keys = fs.readFileSync(installed(`etc/ssdlab/${config}.yaml`), 'utf8').match(/(?<=^#?)[-a-z]+(?=:)/gm);
      for (const key of keys) assert.ok(help.includes(`  --${key} `), key);
    }
  });

  it('have units that systemd accepts', () => {
    for (const name of PROGRAMS) {
      const unit = fs.readFileSync(installed(`usr/lib/systemd/system/${name}.service`), 'utf8');
      const copy = lab.writeFile(`${name}.service`, unit.replace('ExecStart=', `ExecStart=${installed('usr/bin')}/`));
      const { status, stderr } = spawnSync('systemd-analyze', ['verify', '--man=no', copy], { encoding: 'utf8' });
      assert.deepEqual([status, stderr.split('\n').filter((line) => line.includes('ssdlab'))], [0, []]);
      if (name === 'ssdlab-agent')
        assert.doesNotMatch(unit, /^(Protect|Private|\w+Paths=)/m, 'the guards would be blind');
    }
    assert.match(fs.readFileSync(installed('etc/passwd'), 'utf8'), /^ssdlab:/m);
  });

  it('have man pages and completion', () => {
    const manual = (name) => {
      const input = zlib.gunzipSync(fs.readFileSync(installed(`usr/share/man/man1/${name}.1.gz`)));
      const { stdout, stderr } = spawnSync('groff', ['-man', '-ww', '-Tutf8', '-P-cbou'], { input, encoding: 'utf8' });
      assert.equal(stderr, '');
      return stdout;
    };
    assert.match(manual('ssdlab'), /--policy-pause TIME\s+the shortest pause/);
    assert.match(manual('ssdlab-agent'), /--erase PATH\s+consent/);

    const complete = (...words) => {
      const script = `source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); "_\${1/-/_}"; echo "\${COMPREPLY[@]}"`;
      return run('bash', '-c', script, installed(`usr/share/bash-completion/completions/${words[0]}`), ...words).trim();
    };
    assert.equal(complete('ssdlab', 'ser'), 'serve');
    assert.equal(complete('ssdlab', 'tokens', ''), 'create revoke');
    assert.equal(complete('ssdlab', 'tokens', 'create', '--ro'), '--role');
    assert.equal(complete('ssdlab', 'serve', '--data', 'x', '--tls'), '--tls-certificate --tls-key');
    assert.equal(complete('ssdlab-agent', 'run', '--er'), '--erase');
    assert.equal(complete('ssdlab-agent', 'run', '--erase', ''), '');
  });

  it('keep an edited config on upgrade, and the data on purge', () => {
    fs.appendFileSync(installed('etc/ssdlab/daemon.yaml'), '# mine\n');
    fs.mkdirSync(installed('var/lib/ssdlab'));
    dpkg('--install', packageOf('ssdlab'));
    assert.match(fs.readFileSync(installed('etc/ssdlab/daemon.yaml'), 'utf8'), /# mine\n$/);
    dpkg('--purge', ...PROGRAMS);
    const left = ['usr/bin/ssdlab', 'etc/ssdlab', 'var/lib/ssdlab'].filter((path) => fs.existsSync(installed(path)));
    assert.deepEqual(left, ['var/lib/ssdlab']);
  });
});
