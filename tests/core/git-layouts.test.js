import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { createProject } from '../support/project.js';

/** The rule that denies each command, or `allow`. */
async function verdicts(project, workspace, commands) {
  const guard = await createGuard({ workspace, home: project.home });
  const judged = commands.map((command) => guard.decide({ tool: 'bash', arguments: { command } }));
  await guard.close();
  return judged.map(({ decision, rule }) => (decision === 'allow' ? decision : rule));
}

describe('repositories as git lays them out', () => {
  const files = { 'a.txt': 'a', 'app/b.txt': 'b' };

  for (const [name, flags] of [
    ['a linked worktree', []],
    ['a locked, detached worktree', ['--lock', '--detach']],
  ]) {
    test(`${name} may change the shared history, and no other working files`, async () => {
      const project = createProject({ files, git: true });
      const linked = path.join(project.root, 'linked');
      project.git('worktree', 'add', ...flags, linked);
      const commands = ['git commit -am x', 'git reset --hard', `git -C ${project.workspace} reset --hard`];
      assert.deepEqual(await verdicts(project, linked, commands), ['allow', 'allow', 'write-outside']);
    });
  }

  test('a subfolder may commit, and reset only itself', async () => {
    const project = createProject({ files, git: true });
    const commands = ['git commit -am x', 'git checkout b.txt', 'git clean -fd', 'git reset --hard'];
    const expected = ['allow', 'allow', 'allow', 'write-outside'];
    assert.deepEqual(await verdicts(project, path.join(project.workspace, 'app'), commands), expected);
  });

  test('a submodule may change its own git directory, and not its parent', async () => {
    const [project, library] = [createProject({ files, git: true }), createProject({ files, git: true })];
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.workspace, 'vendor');
    const commands = ['git commit -am x', 'git reset --hard', 'git -C .. commit -am x'];
    const expected = ['allow', 'allow', 'write-outside'];
    assert.deepEqual(await verdicts(project, path.join(project.workspace, 'vendor'), commands), expected);
  });

  test('an alias that git wrote is understood', async () => {
    const project = createProject({ files, git: true });
    project.git('config', 'alias.ship', '!echo "a; # b" && git push');
    project.git('config', 'alias.last', 'log -1 --format="%s # %an"');
    assert.deepEqual(await verdicts(project, project.workspace, ['git ship', 'git last']), ['remote-git', 'allow']);
  });
});
