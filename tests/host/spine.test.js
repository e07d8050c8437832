import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { chapters } from '../../scripts/demo/account.js';
import { runScenario } from '../../scripts/demo/scenario.js';
import { assertDenied, assertRan, auditLog } from '../support/verdicts.js';

const run = await runScenario();
const { made, project } = run;

test('boot names the protected paths, and DSH ends by itself with only the answer on stdout', () => {
  assert.equal(run.stderr.match(/^\[undo-guard\] Loaded\. Protected paths: .*workspace/gm)?.length, 1, run.stderr);
  assert.deepEqual([run.exitCode, run.timedOut, run.stdout], [0, false, 'done\n']);
});

test('the model is told the rule and offered the seven tools', () => {
  assert.match(run.systemPrompt, /tm_rollback/);
  assert.deepEqual(
    run.tools.map(({ name }) => name).filter((name) => name.startsWith('tm_')),
    ['tm_audit', 'tm_backup', 'tm_backup_status', 'tm_list_snapshots', 'tm_rollback', 'tm_snapshot', 'tm_status'],
  );
});

test('an edit, the tests and rm -rf run', () => {
  assertRan(made.edit.result);
  assertRan(made.test.result, /1 test passed/);
  assertRan(made.remove.result);
});

test('tm_rollback brings back every byte', () => {
  assertRan(made.rollback.result, /src/);
  assert.deepEqual(run.disk.afterRollback, run.disk.beforeDelete);
  assert.match(project.read('src/total.js'), /price \* count/);
});

test('a push, a write outside and a read of .env are denied, each with its reason', () => {
  assertDenied(made.push.result, /git push[\s\S]*denyNetwork/);
  assertDenied(made.outside.result, /\.bashrc[\s\S]*protectedPaths/);
  assertDenied(made.hidden.result, /\.env[\s\S]*hidden/);
});

test('a token is masked, and the model is told so', () => {
  assertRan(made.note.result, /the token \[redacted:[\w-]+\] until Friday/);
  assert.match(run.context.at(-1), /mask/);
});

test('every decision is one audit line', () => {
  assert.deepEqual(
    auditLog(project).map(({ tool, decision }) => `${decision} ${tool}`),
    [
      'allow read',
      'allow edit',
      'allow bash',
      'allow bash',
      'allow tm_rollback',
      'deny bash',
      'deny bash',
      'deny read',
      'allow read',
    ],
  );
});

test('the turn report is written before DSH exits', () => {
  const reports = fs.readdirSync(`${project.workspace}/.tm-guard/reports`);
  assert.equal(reports.length, 1);
  assert.match(project.read(`.tm-guard/reports/${reports[0]}`), /src\/total\.js[\s\S]*git push/);
});

test('every check that the demo prints holds', () => {
  const failed = chapters(run).flatMap(({ checks }) => Object.keys(checks).filter((claim) => !checks[claim]));
  assert.deepEqual(failed, []);
});
