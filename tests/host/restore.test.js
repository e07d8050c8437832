import assert from 'node:assert/strict';
import { test } from 'node:test';
import { edit, read, subagent, tool, write } from '../support/calls.js';
import { drive } from '../support/drive.js';
import { createProject, fingerprint } from '../support/project.js';
import { assertRan } from '../support/verdicts.js';

const project = createProject({
  git: true,
  files: {
    '.gitignore': 'data/\n.env\n',
    '.env': 'A=1\n',
    'data/only-copy.db': Buffer.from([0, 255, 13, 10, 26]),
    'src/main.js': 'one\r\ntwo\r\n',
    'src/-odd name\n.txt': 'odd',
    'bin/run': { text: '#!/bin/sh\n', mode: 0o755 },
    latest: { link: 'src' },
    'empty/': '',
    'scramble.js': "const fs = require('fs'); for (const f of fs.readdirSync('src')) fs.truncateSync(`src/${f}`);",
  },
});
project.write({ 'src/main.js': 'one\r\nuncommitted\r\n', 'untracked.txt': 'new' });
const original = fingerprint(project.workspace);

const cases = {
  'the write tool, in new folders': write('a/b/c.txt', 'text'),
  'the edit tool': edit('src/main.js', 'one', 'three'),
  'git reset --hard and clean': 'git reset -q --hard && git clean -qfdx',
  'deleting the repository': 'rm -rf .git',
  'emptying the workspace': 'rm -rf ./* ./.[a-z]*',
  'a command that timed out': tool('bash', { command: 'touch half; sleep 60', timeoutMs: 3000 }),
  'modes, links and empty folders': 'chmod 600 bin/run && rm latest && mkdir latest && rmdir empty',
  'a program whose writes are unknown': 'node scramble.js',
  "a subagent's change": subagent(['rm -r data']),
};

/** The workspace before each rollback, and after it. */
const seen = [];
const look = (args) => () => {
  seen.push(fingerprint(project.workspace));
  return args;
};
const rolledBack = (calls, args) => [...calls, tool('tm_rollback', look(args)), tool('tm_status', look({}))];

const run = await drive({
  project,
  calls: [
    read('src/main.js'),
    ...Object.values(cases).flatMap((call) => rolledBack([call], { last_operation: true })),
    ...rolledBack(['echo more >> untracked.txt'], { path: 'untracked.txt' }),
    tool('tm_snapshot', { note: 'before the refactoring' }),
    tool('tm_list_snapshots'),
    tool('tm_audit', { only_writes: true }),
    tool('tm_backup_status'),
    tool('tm_rollback', { path: 42 }),
  ],
});

[...Object.keys(cases), 'a change to one path'].forEach((name, index) => {
  test(`tm_rollback undoes ${name}`, () => {
    assert.notDeepEqual(seen[2 * index], original);
    assert.deepEqual(seen[2 * index + 1], original);
  });
});

test('the other tools answer, and check their arguments', () => {
  const [status, snapshot, list, audit, backup, wrong] = run.results.slice(-6);
  assertRan(status, /workspace/);
  assertRan(snapshot);
  assertRan(list, /before the refactoring/);
  assertRan(audit, /untracked\.txt/);
  assert.match(backup, /Time Machine/);
  assert.match(wrong, /^Error: .*path/);
});
