import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { parse } from 'yaml';
import { createProject, fingerprint } from '../support/project.js';
import { openScene, terminal } from '../support/scene.js';

const OLD_ROWS = `# - id: plugin-dsh-gitguard
- insert:
    - id: tm-guard
      name: dsh-tm-guard
      config:
        protectedPaths: ['/srv/my project']
        denyNetwork: false
- { id: 'dsh-hidden-paths', config: { hiddenPaths: ~/private } }
`;
const profile = (name, rows) => ({ [`.dsh/profiles/${name}/cordis.patch.yml`]: rows });

test('migrate prints one row, however the file was saved', async () => {
  const config = { protectedPaths: ['/srv/my project'], denyNetwork: false, hiddenPaths: ['~/private'] };
  for (const rows of [
    OLD_ROWS,
    OLD_ROWS.replaceAll('\n', '\r'),
    OLD_ROWS.replace(/.*\n/, '\ufeff'),
    `\ufeff${OLD_ROWS.replaceAll('\n', '\r\n\r\n')}`,
  ]) {
    const { stdout } = await terminal(createProject({ home: profile('web', rows) }), ['migrate']);
    assert.deepEqual(parse(stdout), [{ id: 'undo-guard', config }]);
  }
});

test('migrate carries an expression over without running it', async () => {
  const project = createProject({
    files: { 'old.yml': '- id: tm-guard\n  config:\n    verbose: !!js process.exit(9)\n' },
  });
  assert.match((await terminal(project, ['migrate', 'old.yml'])).stdout, /verbose: !!js "process\.exit\(9\)"/);
});

test('migrate does not guess between profiles, and names a broken file', async () => {
  const project = createProject({
    home: { ...profile('web', OLD_ROWS), ...profile('lab', '- id: tm-guard\n  config: [') },
  });
  const unsure = await terminal(project, ['migrate']);
  assert.deepEqual([unsure.exitCode, /--profile: lab, web/.test(unsure.stderr)], [2, true]);
  assert.equal((await terminal(project, ['migrate', '--profile', 'web'])).exitCode, 0);
  assert.match((await terminal(project, ['migrate', '--profile', 'lab'])).stderr, /lab\/cordis\.patch\.yml: .*line 2/);
});

test('boot and status name leftover rows, but not those of a profile that has not switched', async (t) => {
  const unswitched = {
    ...profile('old', '- id: plugin-dsh-gitguard'),
    '.dsh/profiles/old/package.json': '{"dependencies":{"@playform/plugin-dsh-gitguard":"1"}}',
  };
  const scene = openScene(t, { home: { ...profile('web', OLD_ROWS), ...unswitched } });
  for (const text of [await scene.guard.bootLine(), (await terminal(scene, ['status'])).stdout]) {
    assert.deepEqual(text.match(/(?<=leftover row for )[\w-]+/g), ['dsh-tm-guard', 'dsh-hidden-paths']);
  }
});

test('doctor looks at the project without changing it', async () => {
  const scripts = { test: 'node --test', 'test:remote': 'git push', start: 'node .' };
  const project = createProject({
    files: { 'package.json': JSON.stringify({ scripts }), 'config/.env': 'A=1\n', 'data.bin': 'x'.repeat(3000) },
  });
  const before = fingerprint(project.workspace, []);
  const { exitCode, stdout } = await terminal(project, ['doctor']);
  assert.equal(exitCode, 0);
  for (const part of [
    /First save +3 files, 3\.0 KB/,
    /Masked files +config\/\.env/,
    /npm test: allow/,
    /npm run test:remote: deny/,
  ]) {
    assert.match(stdout, part);
  }
  assert.deepEqual(fingerprint(project.workspace, []), before);
});

test('doctor fails, with the way to install it, where git is missing', {
  skip: process.platform === 'darwin',
}, async () => {
  const project = createProject({ home: { 'bin/': '' } });
  fs.symlinkSync(process.execPath, `${project.home}/bin/node`);
  const { exitCode, stdout } = await terminal(project, ['doctor'], { env: { PATH: `${project.home}/bin` } });
  assert.equal(exitCode, 1);
  assert.match(stdout, /git is missing, so nothing can be saved: .* git$/m);
  assert.match(stdout, /every write is denied/);
});

test('doctor leaves caches out of the first save, and reads a makefile by its rules', async () => {
  const makefile = 'build := out\ntest check: all\n\t@echo lint: done\nall:\n';
  const cache = { 'target/CACHEDIR.TAG': 'Signature: 8a477f597d28d172789f06886806bc55', 'target/big': 'x' };
  const project = createProject({ files: { GNUmakefile: makefile, ...cache } });
  const { firstSave, scripts } = JSON.parse((await terminal(project, ['doctor', '--json'])).stdout);
  assert.deepEqual([firstSave.files, scripts.map(({ command }) => command)], [1, ['make test', 'make check']]);
});
