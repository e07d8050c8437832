import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drive } from '../support/drive.js';
import { createProject, fingerprint } from '../support/project.js';
import { assertDenied, assertRan } from '../support/verdicts.js';

const mutations = [
  ...['add .', 'commit -qam x', 'reset --hard', 'push {{canary}}/r.git', 'tag v1', 'rm a.txt', 'checkout -b b'],
  ...['branch b', 'merge main', 'stash', 'clean -fd', 'rebase main', 'revert HEAD', 'cherry-pick HEAD', 'mv a.txt b'],
  ...['apply p.diff', 'am p.diff', 'bisect start', 'gc', 'prune', 'worktree add w', 'submodule init', 'notes add -m x'],
  ...['switch -c b', 'restore a.txt', 'update-ref refs/heads/b HEAD'],
].map((words) => `git ${words}`);
const disguised = ['env A=1 git -C . add .', 'bash -c "true && git add ."', 'git save', 'git -c alias.x=add x .'];
const reads = ['status', 'log', 'diff', 'show', 'rev-parse HEAD', 'ls-files', 'branch --show-current', 'stash list'];

const project = createProject({ git: true, files: { 'a.txt': 'a\n' } });
project.git('config', 'alias.save', 'commit -qam saved');
project.write({ 'a.txt': 'changed\n' });
const state = () => fingerprint(project.workspace, ['.tm-guard', 'index']);
const before = state();

const calls = [...mutations, ...disguised, ...reads.map((words) => `git ${words}`), 'git fetch {{canary}}/r.git'];
const run = await drive({ project, config: { gitGuard: { enabled: true } }, calls });
const resultOf = (call) => run.results[calls.indexOf(call)];

test('every mutation is denied, however it is wrapped or aliased', () => {
  for (const call of [...mutations, ...disguised]) assertDenied(resultOf(call), /gitGuard/);
  assert.deepEqual(state(), before);
});

test('reading and listing pass', () => {
  for (const words of reads) assertRan(resultOf(`git ${words}`));
});

test('fetch passes the git guard, but not denyNetwork', () => {
  assertDenied(run.results.at(-1), /denyNetwork/);
  assert.deepEqual(run.canary, []);
});

test('the ledger has one line for boot and one for each denial', () => {
  const lines = project.read(`${project.dshHome}/playform/plugin-dsh-gitguard.log`).trim().split('\n');
  assert.match(lines[0], /gitguard: activated \(.*\)$/);
  assert.match(lines[1], /gitguard: denied add \(.*\)$/);
  assert.equal(lines.length, 1 + mutations.length + disguised.length);
});
