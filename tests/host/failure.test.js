import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { read, tool } from '../support/calls.js';
import { drive } from '../support/drive.js';
import { createProject } from '../support/project.js';
import { assertDenied, assertRan } from '../support/verdicts.js';
import { entry } from './fixtures/other-plugin.js';

const DAMAGE_WASM = `const fs = require('node:fs');
const read = fs.readFileSync;
fs.readFileSync = (file, options) => read(file, options).slice(0, /undo_guard_bg/.test(file) ? 1000 : undefined);`;

test('a misspelt setting stops the boot, and the right name is given', async () => {
  const run = await drive({ config: { denyNetwrok: true }, calls: ['touch ran'] });
  assert.equal(run.exitCode, 1);
  assert.match(run.stderr, /denyNetwrok.*denyNetwork/);
  assert.deepEqual([run.requests, run.project.exists('ran')], [[], false]);
});

test('a plugin whose wasm is damaged stops the boot', async () => {
  const project = createProject({ home: { 'damage.cjs': DAMAGE_WASM } });
  const run = await drive({ project, env: { NODE_OPTIONS: '--require={{home}}/damage.cjs' }, calls: ['touch ran'] });
  assert.match(run.stderr, /undo-guard[\s\S]*WebAssembly/);
  assert.deepEqual([run.exitCode, run.requests, project.exists('ran')], [1, [], false]);
});

test('with the guard disabled alone, the latch denies every call, also one that skips the guards', async () => {
  const run = await drive({
    patch: [entry, { id: 'undo-guard', disabled: true }],
    calls: ['touch ran', tool('bash', { command: 'touch ran', description: 'other: deny without a reason' })],
  });
  for (const result of run.results) assertDenied(result, /not running/);
  assert.equal(run.project.exists('ran'), false);
});

test('a store that cannot be made denies writes, leaves reads, and does not end the host', async () => {
  const project = createProject({ files: { 'a.txt': 'kept' }, home: { 'a-file': '' } });
  const run = await drive({ project, config: { storeDir: '~/a-file/store' }, calls: ['rm a.txt', 'cat a.txt'] });
  assertDenied(run.results[0]);
  assertRan(run.results[1], /kept/);
  assert.deepEqual([run.exitCode, run.timedOut], [0, false]);
});

describe('a trap in wasm', async () => {
  const project = createProject({ files: { 'a.txt': 'plain text' } });
  const trapIn = (wasmExport, { name, arguments: args }) =>
    tool(name, () => {
      fs.writeFileSync(`${project.home}/trap`, wasmExport);
      return args;
    });
  const touch = (description) => tool('bash', { command: 'touch ran', description });
  const run = await drive({
    project,
    patch: [entry],
    env: { NODE_OPTIONS: `--import=${import.meta.resolve('./fixtures/trap.js')}` },
    calls: [
      trapIn('guard_prepare', touch()),
      trapIn('guard_prepare', touch('other: deny without a reason')),
      trapIn('guard_filterResult', read('a.txt')),
      'git ls-remote {{canary}}',
      'rm a.txt',
      tool('tm_rollback', { last_operation: true }),
    ],
  });
  const [inGuard, atExecution, filtering, network, remove] = run.results;

  test('denies the call that was being judged', () => {
    assertDenied(inGuard, /RuntimeError/);
    assertDenied(atExecution, /RuntimeError/);
    assert.equal(project.exists('ran'), false);
  });

  test('withholds the result that was being filtered', () =>
    assert.match(filtering, /^Withheld by undo-guard.*RuntimeError/));

  test('leaves later calls guarded and saved', () => {
    assertDenied(network);
    assertRan(remove);
    assert.equal(project.read('a.txt'), 'plain text');
    assert.deepEqual([run.canary, run.exitCode], [[], 0]);
  });
});
