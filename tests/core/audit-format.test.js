import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { createGuard } from 'dsh-undo-guard/core';
import { createProject } from '../support/project.js';

/** As users have it on their disks, so it must never be edited to suit a later format. */
const VERSION_1 = {
  v: 1,
  ts: '2027-01-02T12:00:00.000Z',
  sessionId: 'first',
  turn: 1,
  tool: 'bash',
  args: { command: 'git push' },
  category: 'vcs_remote',
  decision: 'deny',
  rule: 'remote-git',
  reason: 'It contacts a git remote.',
  targetPaths: [],
  snapshotId: null,
  workspace: '/ws',
  home: '/home/user',
};

test('an audit log of version 1 is read whole', async () => {
  const { workspace, home } = createProject({});
  const guard = await createGuard({ workspace, home });
  const { store } = await guard.status();
  fs.writeFileSync(`${store.dir}/audit.jsonl`, `${JSON.stringify(VERSION_1)}\n`);
  assert.deepEqual((await guard.log()).denials, [VERSION_1]);
  await guard.close();
});
