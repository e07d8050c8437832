import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { checkout } from '../support/cache.js';
import { createProject, fingerprint } from '../support/project.js';
import { openScene, terminal } from '../support/scene.js';

test('check gives the verdict as its exit code, and touches nothing', async () => {
  const project = createProject({ files: { 'src/a.js': '' } });
  const before = fingerprint(project.root, []);
  const allowed = await terminal(project, ['check', 'rm -rf src']);
  assert.equal(allowed.exitCode, 0);
  assert.match(allowed.stdout, /^allow \(undoable\)\n.*\nSaved first: src\n.*Settings: the defaults/);

  const denied = await terminal(project, ['check', 'ls && git push']);
  assert.equal(denied.exitCode, 1);
  assert.ok(denied.stdout.startsWith('deny (remote-git)\n  ls && git push\n        ^^^^^^^^\n'), denied.stdout);
  assert.deepEqual(fingerprint(project.root, []), before);
});

test('--json gives verdicts and errors to programs', async () => {
  const project = createProject();
  const { decision, rule } = JSON.parse((await terminal(project, ['check', '--json', 'cat', '.env'])).stdout);
  assert.deepEqual([decision, rule], ['deny', 'hidden-path']);
  const failed = await terminal(project, ['undo', '--json']);
  assert.deepEqual([failed.exitCode, typeof JSON.parse(failed.stdout).error], [1, 'string']);
  for (const words of [
    ['undo', '--forse'],
    ['migrate', 'missing.yml'],
  ]) {
    const misused = await terminal(project, [...words, '--json']);
    assert.deepEqual([misused.exitCode, typeof JSON.parse(misused.stdout).error], [2, 'string']);
  }
});

test('bad usage exits with 2 and says why on standard error', async () => {
  const project = createProject();
  for (const [words, why] of [
    [[], /a command is missing/],
    [['chekc', 'ls'], /did you mean `check`/],
    [['status', '--workspace', 'missing'], /missing is not a folder/],
  ]) {
    const { exitCode, stdout, stderr } = await terminal(project, words);
    assert.deepEqual([exitCode, stdout], [2, '']);
    assert.match(stderr, why);
  }
});

test('--help and --version', async () => {
  const project = createProject();
  const { version } = JSON.parse(fs.readFileSync(`${checkout}/package.json`, 'utf8'));
  assert.equal((await terminal(project, ['--version'])).stdout, `${version}\n`);
  assert.match((await terminal(project, ['undo', '--help'])).stdout, /--skip-conflicts/);

  const manual = fs.readFileSync(`${checkout}/docs/commands.md`, 'utf8');
  for (const [, command] of (await terminal(project, ['--help'])).stdout.matchAll(/^ {2}([a-z]+) /gm)) {
    const options = (await terminal(project, ['help', command])).stdout.match(/(?<=^ {2})--[a-z-]+/gm);
    assert.deepEqual(
      [command, ...options].filter((word) => !manual.includes(`\`${word}`)),
      [],
    );
  }
});

test('the recorded settings apply from any folder inside, whatever the workspace holds', async (t) => {
  const scene = openScene(t, {
    files: { 'nested/.git/': '', 'nested/.tm-guard/': '' },
    config: { denyNetwork: false },
  });
  await scene.guard.bootLine();
  const { exitCode, stdout } = await terminal(scene, ['check', 'git push', '--json'], { dir: 'nested' });
  assert.deepEqual([exitCode, JSON.parse(stdout).workspace], [0, scene.workspace]);
  assert.match(JSON.parse(stdout).settingsFrom, /last recorded/);
});

test('recorded settings that cannot be read are refused, not replaced by the defaults', async (t) => {
  const scene = openScene(t);
  await scene.guard.bootLine();
  const [file] = fs.globSync(`${scene.home}/{.local,Library}/**/settings/*.json`);
  assert.equal(scene.guard.decide({ tool: 'write', arguments: { file_path: file, content: '' } }).decision, 'deny');
  for (const [text, why] of [
    ['{"v":9}', /newer/],
    ['{"v":1', /damaged/],
    ['{"v":1,"config":{"gat":1}}', /did you mean `gate`/],
  ]) {
    fs.writeFileSync(file, text);
    const { exitCode, stderr } = await terminal(scene, ['check', 'ls']);
    assert.equal(exitCode, 2);
    assert.match(stderr, why);
  }
});
