import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { standInTimeMachine } from '../stand-ins/time-machine.js';
import { createProject } from '../support/project.js';
import { openScene } from '../support/scene.js';

/** A file in the way of the store's folder. */
const BROKEN_STORE = { storeDir: '~/.gitconfig/store' };

function openMac(t, config, ...faults) {
  const project = createProject({ files: { 'src/a.js': 'old\n' } });
  const timeMachine = standInTimeMachine(project.workspace);
  timeMachine.fail(...faults);
  const tmutil = (...args) => execFileSync('tmutil', args, { env: timeMachine.env, encoding: 'utf8' });
  return { ...openScene(t, { project, config, env: timeMachine.env }), ...timeMachine, tmutil };
}

const stampIn = (text) => text.match(/\d{4}-\d\d-\d\d-\d{6}/)[0];

describe('Time Machine', { concurrency: 2 }, () => {
  test('one that hangs holds up a single write, and denies none', async (t) => {
    const mac = openMac(t, { snapshotCooldownSeconds: 0 }, 'hang');
    for (const name of ['b', 'c']) assert.equal((await mac.bash(`touch ${name}`)).verdict.decision, 'allow');
    assert.equal(mac.timesAsked('localsnapshot'), 1);
  });

  test('takes a snapshot before a write, and then keeps to the cooldown', async (t) => {
    const mac = openMac(t);
    for (const command of ['ls', 'touch b', 'touch c']) await mac.bash(command);
    assert.deepEqual(
      (await mac.audit()).map((entry) => 'tmSnapshot' in entry),
      [false, true, false],
    );
    assert.equal(mac.timesAsked('localsnapshot'), 1);
  });

  test('says what is wrong with it', async (t) => {
    const mac = openMac(t);
    mac.tmutil('startbackup', '--block');
    const expected = {
      none: /Time Machine: ready/,
      'no-destination': /local snapshots only; no backup disk is set up/,
      'disk-away': /local snapshots only; the backup disk is not connected/,
      'no-access': /lacks Full Disk Access/,
      excluded: /NOT WORKING; .*workspace is excluded/,
    };
    for (const [fault, words] of Object.entries(expected)) {
      mac.fail(fault);
      assert.match(await mac.guard.bootLine(), words);
    }
  });

  test('backs up, and sees through a failure that exits with 0', async (t) => {
    const mac = openMac(t);
    assert.match((await mac.tool('tm_backup', { wait: true })).text, /backup 2026-\S+ is complete/);
    assert.equal((await mac.tool('tm_backup_status')).text, 'No backup is running.');
    await mac.tool('tm_backup');
    assert.equal((await mac.tool('tm_backup_status')).text, 'A backup is running: 42%, phase Copying.');
    for (const fault of ['backup-fails', 'disk-away', 'no-destination', 'no-access']) {
      mac.fail(fault);
      assert.equal((await mac.tool('tm_backup', { wait: true })).isError, true, fault);
    }
  });

  test('restores from a backup, and that can be undone', async (t) => {
    const mac = openMac(t);
    const stamp = stampIn((await mac.tool('tm_backup', { wait: true })).text);
    mac.write({ 'src/a.js': 'new\n' });
    assert.match((await mac.tool('tm_rollback', { path: 'src', snapshot_date: stamp })).text, /strategy tm-backup/);
    assert.deepEqual([mac.read('src/a.js'), fs.readdirSync(mac.workspace)], ['old\n', ['src']]);
    await mac.guard.undo();
    assert.equal(mac.read('src/a.js'), 'new\n');
  });

  test('then from a mounted snapshot, then gives the steps', async (t) => {
    const mac = openMac(t, { snapshotCooldownSeconds: 0 }, 'disk-away', 'needs-root');
    const stamp = stampIn(mac.tmutil('localsnapshot'));
    fs.rmSync(`${mac.workspace}/src`, { recursive: true });

    const manual = await mac.tool('tm_rollback', { path: 'src/a.js' });
    assert.deepEqual([manual.isError, mac.exists('src')], [true, false]);
    assert.ok(
      manual.text.includes(`sudo mount_apfs -o ro,nobrowse -s com.apple.TimeMachine.${stamp}.local`),
      manual.text,
    );
    mac.fail('disk-away');
    mac.tmutil('localsnapshot');
    assert.match((await mac.tool('tm_rollback', { path: 'src/a.js' })).text, /strategy manual-mount/);
    assert.equal(mac.read('src/a.js'), 'old\n');
    assert.deepEqual(fs.readdirSync(fs.globSync(`${mac.home}/{.local,Library}/**/mounts/*`)[0]), []);
  });

  test("does not put an old backup over the person's file unasked, or copy through an old link", async (t) => {
    const mac = openMac(t);
    fs.symlinkSync(mac.home, `${mac.workspace}/dir`);
    const stamp = stampIn((await mac.tool('tm_backup', { wait: true })).text);
    fs.rmSync(`${mac.workspace}/dir`);
    mac.write({ 'src/a.js': 'by the person\n' });
    await mac.tool('tm_snapshot');

    assert.equal((await mac.tool('tm_rollback', { path: 'src/a.js' })).isError, true);
    assert.equal((await mac.tool('tm_rollback', { path: 'dir/.gitconfig', snapshot_date: stamp })).isError, true);
    assert.deepEqual([mac.read('src/a.js'), mac.exists('dir/.gitconfig')], ['by the person\n', false]);
  });

  test("tm_snapshot's stamp leads to its checkpoint", async (t) => {
    const mac = openMac(t, {}, 'needs-root');
    const stamp = stampIn((await mac.tool('tm_snapshot', { note: 'start' })).text);
    assert.ok((await mac.tool('tm_list_snapshots')).text.includes(stamp));
    await mac.bash('rm -r src');
    await mac.tool('tm_rollback', { snapshot_date: stamp });
    assert.equal(mac.read('src/a.js'), 'old\n');
  });

  test('a tmutil in the workspace is never run', { skip: process.platform === 'darwin' }, async (t) => {
    const project = createProject({ files: { 'bin/tmutil': { text: '#!/bin/sh\n', mode: 0o755 } } });
    const scene = openScene(t, { project, env: { PATH: `${project.workspace}/bin:${process.env.PATH}` } });
    assert.equal((await scene.guard.status()).timeMachine, null);
  });

  const relaxed = { ...BROKEN_STORE, requireGitBaseline: false };
  test('a snapshot that stood in for a checkpoint brings a file back', async (t) => {
    const mac = openMac(t, relaxed, 'no-destination');
    await mac.bash('echo new > src/a.js');
    assert.match((await mac.tool('tm_rollback', { path: 'src/a.js' })).text, /strategy manual-mount/);
    assert.equal(mac.read('src/a.js'), 'old\n');
  });

  const nets = [
    ['no store', BROKEN_STORE, [], 'no-checkpoint', 'read-only'],
    ['no store, but a snapshot is enough', relaxed, [], 'unsaved', 'read-only'],
    ['no store, and the snapshot fails', relaxed, ['snapshot-fails'], 'no-checkpoint', 'read-only'],
    ['no store, and the workspace is excluded', relaxed, ['excluded'], 'no-checkpoint', 'read-only'],
    ['no store and failClosed off', { ...BROKEN_STORE, failClosed: false }, [], 'unsaved', 'read-only'],
    [
      'no store and failClosedBlockReads',
      { ...BROKEN_STORE, failClosedBlockReads: true },
      [],
      'no-checkpoint',
      'no-checkpoint',
    ],
    ['a snapshot and failClosedBlockReads', { ...relaxed, failClosedBlockReads: true }, [], 'unsaved', 'read-only'],
    ['a backup before each write', { blockingBackupBeforeWrite: true }, [], 'undoable', 'read-only'],
    ['a backup that fails', { blockingBackupBeforeWrite: true }, ['backup-fails'], 'no-backup', 'read-only'],
  ];
  for (const [name, config, faults, writeRule, readRule] of nets) {
    test(`with ${name}, a write is ${writeRule} and a read ${readRule}`, async (t) => {
      const mac = openMac(t, config, ...faults);
      const { verdict } = await mac.bash('touch b');
      await mac.bash('ls');
      await mac.tool('tm_status');
      const logged = mac.read('.tm-guard/audit.jsonl').trimEnd().split('\n');
      assert.deepEqual(
        logged.map((line) => JSON.parse(line).rule),
        [writeRule, readRule],
      );
      const runs = !writeRule.startsWith('no-');
      assert.deepEqual([verdict.decision, mac.exists('b')], [runs ? 'allow' : 'deny', runs]);
    });
  }
});
