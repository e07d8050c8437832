// Masks and read-only places must not get in the way of what the agent itself made, nor of git's hooks.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { drive } from '../../support/drive.js';
import { createProject } from '../../support/project.js';

const READ = (name) => `python3 -c "import sys; print(open(sys.stdin.read().strip()[::-1]).read())" <<< ${name}`;

test("a hook can compare a work tree whose dotenv file is tracked, but not read the user's changes to it", async () => {
  const project = createProject({ files: { '.env.development': 'STAGE=one\n', 'a.txt': 'a\n' }, git: true });
  project.write({ '.git/hooks/pre-commit': { text: '#!/bin/sh\ngit diff --stat && git stash create\n', mode: 0o755 } });
  const calls = ['git checkout -qb work', 'echo b >>a.txt && git commit -qam work', 'git show --stat --format=%s'];
  const { results } = await drive({ project, calls });
  assert.match(results[2], /^work\n\n a\.txt \| 1 \+\n 1 file changed/, results.join('\n'));

  project.write({
    '.env.development': 'STAGE=two\n',
    '.git/hooks/pre-commit': { text: '#!/bin/sh\ncat .env.development\n', mode: 0o755 },
  });
  const changed = await drive({ project, calls: ['git commit --allow-empty -m more'] });
  assert.match(changed.results[0], /Permission denied/);
});

test('code can replace a dotenv file that it made, and a moved one stays masked', async () => {
  const make =
    'import os, shutil\nshutil.rmtree("out", True)\nos.mkdir("out")\nopen("out/" + "vne."[::-1], "w").write("A=1")';
  const project = createProject({ files: { 'make.py': `${make}\nprint("made")\n`, 'api/.env': 'STAGE=two\n' } });
  const calls = [...Array(3).fill('python3 make.py'), 'mv api moved && python3 make.py', READ('vne./devom')];
  const { results } = await drive({ project, calls });
  assert.deepEqual(results.slice(0, 4), Array(4).fill('made\n'));
  assert.match(results[4], /Permission denied/);
});

test('a temp folder that the agent has made anew is writable', async (t) => {
  const dir = fs.realpathSync(fs.mkdtempSync('/var/tmp/earlier-'));
  t.after(() => fs.rmSync(dir, { recursive: true, force: true }));
  const write = `cd ${dir} && python3 -c "import tempfile; tempfile.mkstemp(dir='.'); print('written')"`;
  const { results } = await drive({ calls: [write, `rm -rf ${dir} && mkdir ${dir}`, write] });
  assert.match(results[0], /Read-only file system/);
  assert.equal(results[2], 'written\n');
});
