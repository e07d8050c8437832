// Commands with one profile start from the same mounts. Those must never outlive what they were made for.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { tool } from '../../support/calls.js';
import { drive } from '../../support/drive.js';
import { createProject } from '../../support/project.js';

const PEEK = `import sys
try: print('read', len(open(sys.argv[1][::-1]).read()))
except PermissionError: print('refused')
`;

test('a mask holds however its file is replaced between commands', { skip: process.platform !== 'linux' }, async () => {
  const project = createProject({ files: { 'peek.py': PEEK, 'an app/.env': 'A=b\n' } });
  const changes = [
    ':',
    'echo A=c >new && mv new "$1"',
    'rm "$1" && echo A=d >"$1"',
    'mv "$1" old && echo A=e >"$1"',
    'mv "an app" moved && mkdir "an app" && echo A=f >"$1"',
  ];
  const peekAfter = (change) =>
    tool('bash', () => {
      execFileSync('sh', ['-c', change, 'sh', 'an app/.env'], { cwd: project.workspace });
      return { command: 'python3 peek.py "$(cat name)"', description: 'Peek' };
    });
  project.write({ name: [...'an app/.env'].reverse().join('') });
  const { results } = await drive({
    project,
    calls: [
      `python3 -c "import sys; open(sys.stdin.read().strip(), 'w')" <<< /dev/shm/left`,
      `python3 -c "import os; print(os.listdir('/dev/shm'))"`,
      ...changes.map(peekAfter),
    ],
  });
  assert.match(results[1], /left/, 'the second command did not start from the mounts of the first');
  for (const result of results.slice(2)) assert.match(result, /^refused/);
});
