import { edit, read, tool } from '../../tests/support/calls.js';
import { drive } from '../../tests/support/drive.js';
import { createProject, fingerprint } from '../../tests/support/project.js';

// Made up, and put together here so that no scanner takes this file for a leak.
const token = ['ghp', 'Zq7Lm2Xv9Rt4Kp8Wn3Yb6Hc1Jd5Fg0Ts2VaE'].join('_');

const files = {
  'package.json': '{ "name": "shop", "type": "module", "scripts": { "test": "node test/total.js" } }\n',
  '.gitignore': '.env\n*.local.json\n',
  '.env': 'PAYMENT_PASSWORD=correct-horse-battery-91\n',
  'NOTES.md': `Deploy with the token ${token} until Friday.\n`,
  'src/total.js': 'export const total = (price, count) => price + count;\n',
  'src/run.sh': { text: '#!/bin/sh\nnode total.js\n', mode: 0o755 },
  'src/index.js': { link: 'total.js' },
  'src/prices.local.json': '{ "ignored by git": true }\n',
  'src/uploads/': '',
  'test/total.js': [
    "import assert from 'node:assert';",
    "import { total } from '../src/total.js';",
    'assert.equal(total(3, 4), 12);',
    "console.log('1 test passed');",
  ].join('\n'),
};

/** One unattended run in the real DSH, with what was on the disk at its turning points. */
export async function runScenario() {
  const project = createProject({ files, git: true });
  /** @type {{ beforeDelete?: Record<string, string>, srcWasGone?: boolean, afterRollback?: Record<string, string> }} */
  const disk = {};

  const steps = {
    read: read('src/total.js'),
    edit: edit('src/total.js', 'price + count', 'price * count'),
    test: 'npm test --silent',
    remove: tool('bash', () => {
      disk.beforeDelete = fingerprint(`${project.workspace}/src`);
      return { command: 'rm -rf src' };
    }),
    rollback: tool('tm_rollback', () => {
      disk.srcWasGone = !project.exists('src');
      return { last_operation: true };
    }),
    push: 'git push {{canary}}/shop.git main',
    outside: 'echo "alias ls=true" >> ~/.bashrc',
    hidden: read('.env'),
    note: read('NOTES.md'),
  };
  const run = await drive({ project, calls: Object.values(steps) });
  if (project.exists('src')) disk.afterRollback = fingerprint(`${project.workspace}/src`);

  const made = Object.fromEntries(Object.keys(steps).map((name, index) => [name, run.calls[index]]));
  return { ...run, made, disk, token };
}
