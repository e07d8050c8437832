import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { fingerprint } from '../support/project.js';
import { openScene } from '../support/scene.js';

const files = { 'src/a.js': 'one\n', 'b.txt': 'b\n', '.env': 'DB_PASS=correct-horse-battery\n' };

test('tm_rollback goes back to a checkpoint by its name or its id', async (t) => {
  const scene = openScene(t, { files });
  const before = fingerprint(scene.workspace);
  const [, id] = (await scene.tool('tm_snapshot', { note: 'before the work' })).text.match(/snapshot_date "(\d+)"/);
  assert.match((await scene.tool('tm_list_snapshots')).text, new RegExp(`^  ${id} .*before the work`, 'm'));
  for (const snapshot_date of [id, 'before the work']) {
    await scene.bash('rm -r src');
    await scene.bash('echo c > c.txt');
    assert.equal((await scene.tool('tm_rollback', { snapshot_date })).isError, false);
    assert.deepEqual(fingerprint(scene.workspace), before);
  }
});

test('tm_rollback restores one path and leaves the others', async (t) => {
  const scene = openScene(t, { files });
  const { operation } = await scene.bash('echo two > src/a.js; echo changed > b.txt');
  await scene.bash('echo three > src/a.js');
  await scene.tool('tm_rollback', { path: 'src/a.js' });
  assert.equal(scene.read('src/a.js'), 'two\n');
  await scene.tool('tm_rollback', { path: `${scene.workspace}/src`, snapshot_date: String(operation) });
  assert.deepEqual([scene.read('src/a.js'), scene.read('b.txt')], ['one\n', 'changed\n']);
});

test("tm_rollback leaves the person's later edit alone, and says so", async (t) => {
  const scene = openScene(t, { files });
  await scene.bash('echo agent > b.txt');
  scene.write({ 'b.txt': 'person\n' });
  const reply = await scene.tool('tm_rollback', { last_operation: true });
  assert.deepEqual([reply.isError, scene.read('b.txt')], [true, 'person\n']);
  assert.match(reply.text, /conflict +b\.txt/);
});

test('tm_rollback reaches neither a hidden file nor anything outside the protected paths', async (t) => {
  const scene = openScene(t, { files, home: { 'notes.txt': 'mine' } });
  fs.symlinkSync(scene.home, `${scene.workspace}/link`);
  const refusals = {
    '.env': /hidden path/,
    '~/notes.txt': /outside/,
    '../home/notes.txt': /outside/,
    'link/notes.txt': /outside/,
    '.tm-guard/audit.jsonl': /not yours/,
  };
  for (const [path, why] of Object.entries(refusals)) {
    const reply = await scene.tool('tm_rollback', { path });
    assert.ok(reply.isError && why.test(reply.text), `${path}: ${reply.text}`);
  }
});

test('a hidden file comes back with its folder, unnamed', async (t) => {
  const scene = openScene(t, { files: { 'app/.env': 'A=1\n' } });
  await scene.bash('rm -r app');
  const { text } = await scene.tool('tm_rollback', { last_operation: true });
  assert.equal(scene.read('app/.env'), 'A=1\n');
  assert.ok(text.includes('[hidden]') && !text.includes('.env'), text);
});

test('tm_audit and tm_status count the same decisions', async (t) => {
  const scene = openScene(t, { files });
  for (const command of ['ls', 'touch c', 'cat .env', 'ls src']) await scene.bash(command);
  const lines = async (args) =>
    (await scene.tool('tm_audit', args)).text
      .split('\n')
      .slice(1)
      .map((line) => line.slice(20));
  assert.deepEqual(await lines({ limit: 2 }), [
    'DENY [read] cat .env | rule: hidden-path | paths: [hidden]',
    'ALLOW [read] ls src',
  ]);
  assert.match(
    (await lines({ only_writes: true })).join('\n'),
    /^ALLOW \[file_write\] touch c \| paths: c \| snapshot: \d+$/,
  );

  const { text } = await scene.tool('tm_status');
  for (const part of [/4 decisions: 1 denied, 1 allowed to write/, /Checkpoints +ready/, /network denied/])
    assert.match(text, part);
});

test('wrong arguments get an error that names them, and change nothing', async (t) => {
  const scene = openScene(t, { files });
  await scene.bash('touch c');
  for (const args of [{}, { last_operation: 'false' }, { last: true }, '{"last_operation": true']) {
    const reply = await scene.tool('tm_rollback', args);
    assert.ok(reply.isError && /last_operation|JSON object/.test(reply.text), reply.text);
  }
  await assert.rejects(scene.guard.undo({ dry_run: true }), /did you mean `dryRun`/);
  await assert.rejects(scene.guard.undo({ operation: null }), /`operation` must be/);
  assert.ok(scene.exists('c'));
});

test('without Time Machine the backup tools say so', { skip: process.platform === 'darwin' }, async (t) => {
  const scene = openScene(t);
  for (const name of ['tm_backup', 'tm_backup_status']) assert.match((await scene.tool(name)).text, /no Time Machine/);
});
