// Calls that fill a folder in which a link leads out of the workspace, here into a throwaway home folder.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { createProject, fingerprint } from '../support/project.js';
import { sessionFor } from './undo/session.js';

async function withLinks(t) {
  const project = createProject({
    files: {
      'file/config': 'new\n',
      'folder/shared/note': 'new\n',
      'hard/twin': 'new\n',
      'plain/other': 'new\n',
      'dst/config': { link: '../../home/outside/config' },
      'dst/shared': { link: '../../home/outside/shared' },
    },
    home: { 'outside/config': 'old\n', 'outside/shared/note': 'old\n', 'outside/twin': 'old\n' },
  });
  const outside = `${project.home}/outside`;
  fs.linkSync(`${outside}/twin`, `${project.workspace}/dst/twin`);
  const session = await sessionFor(t, project);
  await session.person('tar cf note.tar -C folder shared/note');
  return { ...session, outside, both: () => [project.workspace, outside].map((dir) => fingerprint(dir)) };
}

test('a copy that would write through a link is denied', async (t) => {
  const { attempt } = await withLinks(t);
  for (const [command, reason] of [
    ['cp -R file/. dst', /dst.config is a link to ~.outside.config/],
    ['cd dst && cp -a ../folder/. .', /dst.shared is a link to ~.outside.shared/],
    ['cp -R hard/. dst', /dst.twin is a hard link/],
  ]) {
    const { verdict } = await attempt(command, () => assert.fail(`${command} ran`));
    assert.match(verdict.reason, reason);
  }
});

test('what may be written through a link is saved, and calls that pass it by run', async (t) => {
  const { agent, undo, both } = await withLinks(t);
  const before = both();
  for (const command of [
    'tar xf note.tar -C dst',
    'echo new > plain/config && cp -R plain/. dst',
    'find dst -name config -exec cp file/config {} \\;',
    'cp -R plain/. dst',
    'chmod -R go-rx dst/../plain',
  ]) {
    await agent(command);
    assert.notDeepEqual(both(), before, command);
    await undo();
    assert.deepEqual(both(), before, command);
  }
});

test('a link to more than can be saved stops only what could follow it', async (t) => {
  const { agent, attempt, outside } = await withLinks(t);
  fs.truncateSync(`${outside}/shared/note`, 100 << 20);
  const { verdict } = await attempt('tar xf note.tar -C dst', () => assert.fail('it ran'));
  assert.match(verdict.reason, /dst.shared is a link.*Use a new folder/);
  for (const command of ['mkdir new && tar xf note.tar -C new', 'cp -R plain/. dst', 'chmod -R u+w dst']) {
    await agent(command);
  }
});

test('a write to a file that the same call has moved takes its other name along', async (t) => {
  const project = createProject({ files: { 'dir/a': 'old\n' } });
  fs.linkSync(`${project.workspace}/dir/a`, `${project.workspace}/twin`);
  const { agent, undo } = await sessionFor(t, project);
  await agent('mv dir moved && mv moved/a b && echo new >> b');
  await undo();
  assert.deepEqual(['dir/a', 'twin'].map(project.read), ['old\n', 'old\n']);
});
