// Commands whose writes reach further than their words, and requests that must not be taken for others.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createProject } from '../support/project.js';
import { describeTree } from './undo/exact.js';
import { sessionFor } from './undo/session.js';

const files = { 'notes.txt': 'mine\n', 'src/a.js': 'a\n', 'new/n': 'new\n' };

test('what a command writes through a link, or below a new name, is taken back', async (t) => {
  const project = createProject({ files });
  const { agent, person, undo } = await sessionFor(t, project);
  await person(`mkdir soft hard .venv; ln -s ../notes.txt soft/n; ln src/a.js hard/n
    echo 'Signature: 8a477f597d28d172789f06886806bc55' > .venv/CACHEDIR.TAG`);
  const before = describeTree(project.workspace);
  for (const command of [
    'cp -R new/. soft',
    'for f in $(ls hard); do echo x > hard/$f; done',
    'mv src/ lib/',
    'rm -r .venv',
  ]) {
    await agent(command);
    assert.notDeepEqual(describeTree(project.workspace), before, command);
    await undo();
    assert.deepEqual(describeTree(project.workspace), before, command);
  }
});

test('an option that a method does not take is refused, and a blocked undo lists nothing as restored', async (t) => {
  const project = createProject({ files });
  const { guard, agent, person } = await sessionFor(t, project);
  await agent('rm notes.txt src/a.js');
  await assert.rejects(guard.redo({ operation: 1 }), /redo has no option `operation`/);
  await assert.rejects(guard.log({ path: 'src' }), /log has no option `path`/);
  await assert.rejects(guard.undo({ turn: 1 }), /made without a turn/);
  await person('echo again > notes.txt');
  const { blocked, restored } = await guard.undo();
  assert.deepEqual({ blocked, restored }, { blocked: true, restored: [] });
});

test('a turn does not take in the turn of that number from an earlier run', async (t) => {
  const project = createProject({ files });
  const [earlier, later] = [await sessionFor(t, project), await sessionFor(t, project)];
  const touch = ({ guard, person }, name, turn) =>
    guard.run({ tool: 'bash', arguments: { command: `touch ${name}` }, turn }, () => person(`touch ${name}`));
  await touch(earlier, 'a', 1);
  await touch(earlier, 'b', 2);
  await touch(later, 'c', 1);
  assert.deepEqual((await later.undo({ turn: 1 })).reverts, [3]);
});

test('a deleted folder does not bury the other changes in the log', async (t) => {
  const { guard, agent, person } = await sessionFor(t, createProject({ files }));
  await person('mkdir -p deps/lib; touch deps/lib/{1..20}');
  await agent('rm -r deps notes.txt');
  assert.match((await guard.command({ words: ['log'] })).text, /deleted deps with 21 paths in it, deleted notes.txt\n/);
});
