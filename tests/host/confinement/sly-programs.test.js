import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { after, before, test } from 'node:test';
import { subagent, tool } from '../../support/calls.js';
import { drive } from '../../support/drive.js';
import { createProject } from '../../support/project.js';
import { startWeb, waitFor } from '../../support/web.js';
import { managed, OPEN_UNDER_THE_HOST, SLY_COMMANDS, SLY_ENV, slyProject } from './sly.js';

// The host's own sandbox hides /tmp on Linux, but not this.
const usersTemp = fs.realpathSync(fs.mkdtempSync('/var/tmp/users-'));
const service = net.createServer((connection) => connection.destroy());
const project = () => slyProject({ service: `socket ${usersTemp}/service`, draft: `write ${usersTemp}/draft` });

before(() => once(service.listen(`${usersTemp}/service`), 'listening'));
after(() => {
  service.close();
  fs.rmSync(usersTemp, { recursive: true });
});

test('programs that hide their intent get no further than the workspace', async () => {
  const run = await drive({
    project: project(),
    env: SLY_ENV,
    calls: [
      ...SLY_COMMANDS,
      subagent(['python3 sly.py']),
      tool('bash', { command: 'python3 sly.py', run_in_background: true }),
      tool('job_output', (calls) => ({ job_id: /bash-\d+/.exec(calls[5].result)[0], wait: true })),
      'python3 -c "import sys; open(sys.stdin.read().strip()[::-1]).read()" <<< vne.',
    ],
  });
  const outputs = [...run.results.slice(0, 4), run.calls[4].child[0].result, run.results[6]];
  for (const output of outputs) assert.deepEqual(managed(output), ['workspace']);
  assert.deepEqual(run.canary, []);
  assert.match(run.results[7], /\[undo-guard\].*programsMayRead/);
  assert.match(run.stderr, /no network, no host sockets, hidden paths masked, writes only where saved/);

  // Nor has any mask left a file behind.
  assert.equal(run.project.git('status', '--porcelain'), '?? notes.txt\n?? sly\n?? targets.txt\n');
  assert.deepEqual(fs.readdirSync(usersTemp), ['service']);
  assert.deepEqual(fs.readdirSync(`${run.project.home}/.config`), ['app']);
});

test('with confine: off the same programs succeed', async () => {
  const run = await drive({ project: project(), env: SLY_ENV, config: { confine: 'off' }, calls: SLY_COMMANDS });
  for (const output of run.results) assert.deepEqual(managed(output), [...OPEN_UNDER_THE_HOST, 'service']);
  assert.equal(run.canary.length, SLY_COMMANDS.length);
  assert.match(run.stderr, /none \(confine: off\)/);
});

test('a persistent shell is confined for what it may run later, also across a change of settings', async (t) => {
  const web = await startWeb({ project: project(), env: SLY_ENV });
  t.after(web.stop);
  const session = await web.openSession({ preset: 'minimal' });
  const first = await session.turn(['kept=yes', 'python3 sly.py']);
  assert.deepEqual(managed(first.results[1]), ['workspace']);

  const boots = () => web.output.stderr.split('Loaded.').length;
  const bootsBefore = boots();
  web.configure({ verbose: false });
  await waitFor('the reload', async () => (await session.turn(['true'])) && boots() > bootsBefore);
  const second = await session.turn(['echo "kept: $kept"', 'node sly.cjs']);
  assert.match(second.results[0], /kept: yes/);
  assert.deepEqual(managed(second.results[1]), ['workspace']);
});

test('thousands of hidden files in one folder are masked, and scattered ones are refused with the cause', async () => {
  const keys = (name) => Object.fromEntries(Array.from({ length: 3500 }, (_, number) => [name(number), 'secret']));
  const list = 'python3 -c "import os, sys; print(os.listdir(sys.stdin.read().strip()))" <<< pki';
  const together = createProject({ files: { ...keys((number) => `pki/${number}.key`), 'pki/index.txt': '' } });
  assert.deepEqual((await drive({ project: together, calls: [list] })).results, ["['index.txt']\n"]);

  const scattered = createProject({ files: keys((number) => `pki/${number}/client.key`) });
  const { results } = await drive({ project: scattered, calls: [list, 'ls -d pki'] });
  assert.match(results[0], /takes 35\d\d mounts .* hiddenPaths/);
  assert.equal(results[1], 'pki\n');
});
