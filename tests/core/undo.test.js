import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, test } from 'node:test';
import { createProject, fingerprint } from '../support/project.js';
import { describeTree } from './undo/exact.js';
import { sessionFor } from './undo/session.js';

const writing = (project, name, content) => ({
  tool: 'write',
  arguments: { file_path: path.join(project.workspace, name), content },
});

describe('what went wrong in other tools', () => {
  // https://github.com/anthropics/claude-code/issues/94657
  test('changes made through the shell come back', async (t) => {
    const project = createProject({ files: { 'limits.py': 'RETRIES = 3\n', 'legacy.py': 'print("old")\n' } });
    const before = fingerprint(project.workspace);
    const { agent, undo } = await sessionFor(t, project);
    await agent(`sed -i${process.platform === 'darwin' ? " ''" : ''} 's/3/5/' limits.py && rm legacy.py`);
    assert.equal(project.read('limits.py'), 'RETRIES = 5\n');
    await undo();
    assert.deepEqual(fingerprint(project.workspace), before);
  });

  // https://github.com/cline/cline/issues/14367
  test('undoing an ignore rule keeps the files that it covered', async (t) => {
    const files = { '.gitignore': '*.log\n', 'app.txt': 'first\n', 'samples/run1.csv': 't,v\n0,1\n' };
    const project = createProject({ files });
    const before = fingerprint(project.workspace);
    const { agent, undo } = await sessionFor(t, project);
    await agent("echo 'samples/' >> .gitignore && echo edited > app.txt");
    await undo();
    assert.deepEqual(fingerprint(project.workspace), before);
  });

  // https://github.com/anomalyco/opencode/issues/38672
  test('a folder that is no repository is restored, and does not become one', async (t) => {
    const project = createProject({ files: { 'plan.txt': 'first draft\n' } });
    const { guard, undo } = await sessionFor(t, project);
    await guard.run(writing(project, 'plan.txt', 'second draft\n'), () =>
      project.write({ 'plan.txt': 'second draft\n' }),
    );
    await undo();
    assert.equal(project.read('plan.txt'), 'first draft\n');
    assert.ok(!project.exists('.git'));
  });

  // https://github.com/dsh-tauri-desk/deepseek-harness-desktop/issues/633
  test("undoing one agent's call keeps what another did meanwhile", async (t) => {
    const project = createProject({ files: { 'mine.txt': 'mine\n', 'theirs.txt': 'theirs\n' } });
    const [mine, theirs] = [await sessionFor(t, project), await sessionFor(t, project)];
    const { operation } = await mine.guard.run(writing(project, 'mine.txt', 'mine, edited\n'), async () => {
      project.write({ 'mine.txt': 'mine, edited\n' });
      await theirs.agent('echo edited > theirs.txt');
    });
    await mine.undo({ operation });
    assert.deepEqual([project.read('mine.txt'), project.read('theirs.txt')], ['mine\n', 'edited\n']);
  });
});

describe('what is covered', () => {
  for (const [name, folder, prepare] of [
    ['a linked worktree', 'linked', ['worktree', 'add', '-q', '../linked']],
    ['a subfolder', 'workspace/app', ['status']],
  ]) {
    test(`a commit made in ${name} of a repository`, async (t) => {
      const project = createProject({ files: { 'app/a.txt': 'one\n' }, git: true });
      project.git(...prepare);
      const workspace = path.join(project.root, folder);
      const { agent, undo } = await sessionFor(t, { ...project, workspace });
      const both = () => [project.workspace, workspace].map((dir) => describeTree(dir));
      const before = both();
      await agent('echo two > b.txt && git add b.txt && git commit -qm two');
      await undo();
      assert.deepEqual(both(), before);
    });
  }

  test('a second protected folder, and a temp file that was there before', async (t) => {
    const project = createProject({ home: { 'notes/a.txt': 'note\n' } });
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'undo-'));
    t.after(() => fs.rmSync(scratch, { recursive: true }));
    fs.writeFileSync(`${scratch}/kept`, 'kept\n');
    const { agent, undo } = await sessionFor(t, project, { config: { protectedPaths: ['.', '~/notes'] } });
    await agent(`rm -r ~/notes/a.txt; echo lost > ${scratch}/kept`);
    await undo();
    assert.deepEqual([project.read('../home/notes/a.txt'), project.read(`${scratch}/kept`)], ['note\n', 'kept\n']);
  });

  test('a virtualenv, though it is tagged as a cache', async (t) => {
    const files = {
      '.venv/CACHEDIR.TAG': 'Signature: 8a477f597d28d172789f06886806bc55\n',
      '.venv/pyvenv.cfg': 'home = /usr/bin\n',
      '.venv/bin/python': { link: '/usr/bin/python3' },
      '.venv/lib/python3/site-packages/pad.py': 'WIDTH = 8\n',
    };
    const project = createProject({ files });
    const before = fingerprint(project.workspace);
    const { agent, undo } = await sessionFor(t, project);
    await agent('rm -rf .venv');
    await undo();
    assert.deepEqual(fingerprint(project.workspace), before);
  });

  test('a folder that mkdir makes on its way back up', async (t) => {
    const project = createProject({ files: { 'deep/': '' } });
    const before = fingerprint(project.workspace);
    const { agent, undo } = await sessionFor(t, project);
    for (const command of ['mkdir -p a/../b', 'cd deep && mkdir -p a/b/../../../c', 'install -d a/../b']) {
      await agent(command);
      await undo();
      assert.deepEqual(fingerprint(project.workspace), before, command);
    }
  });

  test('the removal of the workspace itself, undone and redone', async (t) => {
    const project = createProject({ files: { 'src/a.txt': 'a' } });
    const before = fingerprint(project.workspace);
    const { guard, agent, undo } = await sessionFor(t, project);
    await agent(`rm -rf ${project.workspace}`);
    await undo();
    assert.deepEqual([(await guard.redo()).ok, project.exists('.')], [true, false]);
    await undo();
    assert.deepEqual(fingerprint(project.workspace), before);
    assert.match(project.read('.tm-guard/audit.jsonl'), /rm -rf/);
  });

  test('a call whose failure ends in half a surrogate pair', async (t) => {
    const project = createProject();
    const { guard, agent } = await sessionFor(t, project);
    await agent('touch a', ({ fail }) => fail('cut \ud83d'));
    assert.equal((await guard.log()).operations[0].failure, 'cut \ufffd');
  });

  test('what a background job writes later, once it is named', async (t) => {
    const project = createProject({ files: { 'data.txt': 'old\n', 'job.sh': 'echo late > data.txt\n' } });
    const { guard, agent, person, undo } = await sessionFor(t, project);
    const operation = await agent('bash job.sh &', () => {});
    await person('bash job.sh');
    assert.deepEqual(
      (await guard.undo({ operation })).kept.map((kept) => kept.path),
      ['data.txt'],
    );
    await undo({ path: 'data.txt' });
    assert.equal(project.read('data.txt'), 'old\n');
  });

  test("no older call in place of a background job's changes", async (t) => {
    const project = createProject({ files: { 'data.txt': 'old\n', 'job.sh': 'echo late > data.txt\n' } });
    const { guard, agent, person } = await sessionFor(t, project);
    await agent('touch earlier');
    await agent('bash job.sh &', () => {});
    await person('bash job.sh');
    await assert.rejects(guard.undo(), /is operation 1, and a job was started after it\. Operation 3 holds/);
    assert.equal(project.exists('earlier'), true);
  });

  test('an edit that a person makes right after a call is merged', async (t) => {
    const project = createProject({ files: { 'a.txt': '1\n2\n3\n4\n5\n' } });
    const { agent, undo } = await sessionFor(t, project);
    await agent('node format.js', () => project.write({ 'a.txt': 'agent\n2\n3\n4\n5\n' }));
    project.write({ 'a.txt': 'agent\n2\n3\n4\nperson\n' });
    await undo();
    assert.equal(project.read('a.txt'), '1\n2\n3\n4\nperson\n');
  });
});

describe('without a working store', () => {
  async function assertDenied({ attempt }, reason) {
    const { verdict } = await attempt('rm a.txt', () => assert.fail('it ran'));
    assert.equal(verdict.decision, 'deny');
    assert.match(verdict.reason, reason);
    assert.equal((await attempt('cat a.txt')).verdict.decision, 'allow');
  }

  test('a missing git denies writes', async (t) => {
    const project = createProject({ files: { 'a.txt': 'a' } });
    await assertDenied(await sessionFor(t, project, { env: { PATH: project.home } }), /Checkpoints need git/);
  });

  test('a damaged store denies writes, and undo says so', async (t) => {
    const project = createProject({ files: { 'a.txt': 'a' } });
    const session = await sessionFor(t, project);
    await session.agent('echo b > a.txt');
    const { dir } = (await session.guard.status()).store;
    assert.equal(fs.statSync(dir).mode & 0o777, 0o700);
    fs.rmSync(`${dir}/git/objects`, { recursive: true });
    await assertDenied(session, /is damaged/);
    await assert.rejects(session.guard.undo(), /is damaged/);
  });
});
