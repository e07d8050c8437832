import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { tool, write } from '../support/calls.js';
import { drive } from '../support/drive.js';
import { mustRun } from '../support/process.js';
import { createProject, fingerprint } from '../support/project.js';
import { undoLine } from '../support/scene.js';
import { startWeb } from '../support/web.js';

const files = { 'src/a.js': 'one\n' };

test('after a headless run, the installed command and the line in the report both work', async () => {
  const project = createProject({ files });
  const before = fingerprint(project.workspace);
  const calls = [
    tool('tm_snapshot', { note: 'start' }),
    'rm -r src',
    write('new.txt', 'new\n'),
    'cat .env',
    'ls missing',
  ];
  const { stderr } = await drive({ project, calls, config: { allowPrograms: ['frobnicate'] } });
  const report = project.read(stderr.match(/Report: (.*)/)[1]);
  assert.match(report, /5 calls, 1 denied, 3 changes/);
  assert.match(report, /- \[x\] The writes are on the disk\n- \[x\] Every change.*\n- \[x\] The checkpoints restore\n/);
  assert.match(report, /`ls missing` failed/);

  const bin = path.join(project.dshHome, 'profiles/headless/node_modules/.bin/dsh-undo-guard');
  const installed = async (...words) =>
    (await mustRun(bin, words, { cwd: project.workspace, env: { PATH: process.env.PATH, HOME: project.home } })).stdout;
  assert.match(await installed('log'), /rm -r src.*denied cat \.env/s);
  assert.match(await installed('check', 'frobnicate'), /^allow/);
  project.write({ '../old.yml': '- id: tm-guard\n' });
  assert.match(await installed('migrate', '../old.yml'), /^- id: undo-guard/);

  await mustRun('/bin/sh', ['-c', undoLine(report)], { cwd: '/', env: { PATH: process.env.PATH } });
  assert.deepEqual(fingerprint(project.workspace), before);
});

test('the slash commands', async (t) => {
  const web = await startWeb({ project: createProject({ files }) });
  t.after(() => web.stop());
  const { project } = web;
  const session = await web.openSession();
  await session.turn(['echo two >> src/a.js', 'touch b']);
  const say = async (line) => {
    const { kind, text } = await session.command(line);
    assert.equal(kind, 'success', text);
    return text;
  };

  assert.match(await say('/changes'), /created +b\nmodified src\/a\.js \+1/);
  assert.match(await say('/changes --patch'), /^\+two$/m);
  assert.match(await say('/undo --turn'), /\/redo reverses this/);
  assert.deepEqual([project.read('src/a.js'), project.exists('b')], ['one\n', false]);
  await say('/redo');
  assert.deepEqual([project.read('src/a.js'), project.exists('b')], ['one\ntwo\n', true]);
  assert.match(await say('/guard'), /Checkpoints +ready/);
  assert.match(await say('/guard check rm -r "src"'), /^allow/);
  assert.deepEqual(await session.command('/undo --trun'), {
    kind: 'error',
    text: 'undo has no option `--trun`; did you mean `--turn`?\n',
  });
});
