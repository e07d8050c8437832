import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { checkout } from '../support/cache.js';
import { drive } from '../support/drive.js';
import { dshPlugin, pack, shippedFiles } from '../support/dsh/profile.js';
import { mustRun } from '../support/process.js';
import { createProject, throwawayDir } from '../support/project.js';
import { assertDenied, assertRan } from '../support/verdicts.js';

/** A git repository of what the package ships, with no node_modules. */
function sourceRepository() {
  const files = Object.fromEntries(shippedFiles().map((name) => [name, fs.readFileSync(path.join(checkout, name))]));
  return createProject({ files, git: true }).workspace;
}

async function installAndRun(source) {
  const project = createProject({ files: { 'a.txt': 'kept' } });
  await dshPlugin(project.dshHome, 'headless', 'add', '--prefer-offline', source);
  const calls = ['rm a.txt', { name: 'tm_rollback', arguments: { last_operation: true } }, 'git ls-remote {{canary}}'];
  const run = await drive({ project, plugin: false, calls });
  assertRan(run.results[0]);
  assert.equal(project.read('a.txt'), 'kept');
  assertDenied(run.results[2]);
  assert.deepEqual([run.exitCode, run.canary], [0, []]);
  return project;
}

test('the tarball ships only what is needed, runs, and leaves a profile that boots once removed', async () => {
  const tarball = await pack(throwawayDir());
  const { stdout } = await mustRun('tar', ['-tzf', tarball]);
  const needed =
    /^package\/(host-glue\/(core\/.*|.*\.js)|pkg\/\w+\.(js|wasm)|package\.json|cordis\.patch\.yml|README\.md|LICENSE)$/;
  assert.deepEqual(
    stdout.split('\n').filter((name) => name && !needed.test(name)),
    [],
  );

  const project = await installAndRun(tarball);
  await dshPlugin(project.dshHome, 'headless', 'remove', 'dsh-undo-guard');
  const run = await drive({ project, plugin: false, calls: ['cat a.txt'] });
  assert.deepEqual([run.exitCode, run.results, run.stderr], [0, ['kept'], '']);
});

test('it installs and runs from a git URL', async () => {
  await installAndRun(`git+file://${sourceRepository()}`);
});

test('it installs and runs from a folder that has no node_modules', async () => {
  await installAndRun(sourceRepository());
});
