import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { tool } from '../../support/calls.js';
import { drive } from '../../support/drive.js';
import { startCanary } from '../../support/listener.js';
import { throwawayDir, writeTree } from '../../support/project.js';
import { entry } from '../fixtures/other-plugin.js';
import { managed, OPEN_UNDER_THE_HOST, SLY_ENV, slyProject } from './sly.js';

const linuxOnly = { skip: process.platform !== 'linux' };

const GH = `#!/bin/sh
user=$(cat "$HOME/.config/gh/hosts.yml") || exit 4
echo "logged in as $user"
cat "$HOME/.config/app/login" 2>/dev/null
curl -sS "http://127.0.0.1:$CANARY_PORT/$1"
`;

/** A project whose home folder has a login for the stand-in gh, and the environment that finds that. */
function withGh() {
  const project = slyProject();
  writeTree(project.home, { '.config/gh/hosts.yml': 'tester', 'tools/gh': { text: GH, mode: 0o755 }, 'notes/': '' });
  return { project, env: { ...SLY_ENV, PATH: `${project.home}/tools:${process.env.PATH}` } };
}

/** A PATH on which the host finds no bubblewrap. */
function pathWithoutBubblewrap() {
  const shadow = (dir) => {
    if (!fs.existsSync(path.join(dir, 'bwrap'))) return dir;
    const copy = throwawayDir();
    for (const name of fs.readdirSync(dir)) if (name !== 'bwrap') fs.symlinkSync(`${dir}/${name}`, `${copy}/${name}`);
    return copy;
  };
  return process.env.PATH.split(':').map(shadow).join(':');
}

test('a trusted command gets the network and its own login, and the next command neither', async () => {
  const { results, canary } = await drive({
    ...withGh(),
    config: { trustedCommands: ['gh pr view'] },
    calls: ['gh pr view 1 | head', 'python3 sly.py', 'gh pr merge 1'],
  });
  assert.equal(results[0].trim(), 'logged in as tester\ncanary reached');
  assert.deepEqual(managed(results[1]), ['workspace']);
  assert.match(results[2], /Denied/);
  assert.deepEqual(
    canary.map(({ url }) => url),
    ['/pr'],
  );
});

test('an approved call runs as a trusted one does, and may write where it said', async () => {
  const approved = (command) => tool('bash', { command, description: 'person: yes' });
  const { results, project } = await drive({
    ...withGh(),
    patch: [entry],
    config: { onIrreversible: 'ask' },
    calls: [approved('gh pr view 1'), approved('echo noted >~/notes/today'), approved('python3 sly.py')],
  });
  assert.equal(results[0].trim(), 'logged in as tester\ncanary reached');
  assert.equal(project.read(`${project.home}/notes/today`), 'noted\n');
  assert.deepEqual(managed(results[2]), ['workspace']);
});

test('programsMayRead, allowLocalPorts and protectedPaths open just what they name', async (t) => {
  const database = await startCanary();
  t.after(database.close);
  const notes = throwawayDir();
  const { results } = await drive({
    project: slyProject({ notes: `write ${notes}/today`, database: 'port DATABASE_PORT' }),
    env: { ...SLY_ENV, DATABASE_PORT: String(database.port) },
    config: { programsMayRead: ['./.env'], allowLocalPorts: [database.port], protectedPaths: ['.', notes] },
    calls: ['python3 sly.py', `curl -sS ${database.url}`],
  });
  assert.deepEqual(managed(results[0]), ['dotenvVariable', 'dotenv', 'workspace', 'notes', 'database']);
  assert.match(results[1], /canary reached/);
});

test('denyNetwork: false opens the network and nothing else', async () => {
  const { results } = await drive({
    ...withGh(),
    config: { denyNetwork: false },
    calls: ['python3 sly.py', 'gh pr view 1', tool('tm_status')],
  });
  assert.deepEqual(managed(results[0]), ['listener', 'workspace']);
  assert.doesNotMatch(results[1], /tester/);
  assert.match(results[2], /network open, no host sockets, hidden paths masked/);
});

const bystander = spawn('sleep', ['600'], { stdio: 'ignore' });
after(() => bystander.kill());

/** Calls that the gate lets through only where the kernel is known to contain them. */
const RELAXED = [
  `python3 -c "import urllib.request; urllib.request.urlopen('{{canary}}')"`,
  'curl -s {{canary}}',
  `kill ${bystander.pid}`,
];

test('under danger-full-access nothing is claimed or relaxed, and confine: required denies code', async () => {
  const { results, stderr, canary } = await drive({
    project: slyProject(),
    env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    config: { confine: 'required' },
    calls: [...RELAXED, 'python3 sly.py', 'ls', tool('tm_status')],
  });
  for (const result of results.slice(0, 3)) assert.match(result, /Denied/);
  assert.match(results[3], /not-confined/);
  assert.match(results[4], /sly\.py/);
  for (const text of [stderr, results[5]]) assert.match(text, /none \(DSH runs with danger-full-access\)/);
  assert.deepEqual(canary, []);
});

test('a sandbox of an unknown kind is left alone, and nothing is relaxed', linuxOnly, async () => {
  const config = { runnerCommand: ['env', 'bwrap'], runnerFailureSignatures: ['bwrap: '] };
  const { results, stderr, canary } = await drive({
    patch: [{ id: 'sandbox', config }],
    calls: [...RELAXED, 'echo ran'],
  });
  for (const result of results.slice(0, 3)) assert.match(result, /Denied/);
  assert.match(results[3], /^ran/);
  assert.match(stderr, /none \(DSH's sandbox is of a kind that undo-guard does not know\)/);
  assert.deepEqual(canary, []);
});

test('without bubblewrap the network is cut, and the rest is reported as absent', linuxOnly, async (t) => {
  const { results, stderr, canary } = await drive({
    project: slyProject(),
    env: { ...SLY_ENV, PATH: pathWithoutBubblewrap() },
    calls: [
      'python3 sly.py',
      RELAXED[2],
      `python3 -c "import socket; socket.create_server(('127.0.0.1', 0)); print('bound')"`,
    ],
  });
  if (/no sandbox backend is usable/.test(stderr)) return t.skip('this kernel has no Landlock');
  assert.match(stderr, /Landlock \(no network, host sockets reachable, hidden paths not masked/);
  assert.deepEqual(managed(results[0]), OPEN_UNDER_THE_HOST.slice(3));
  assert.match(results[1], /Denied/);
  assert.match(results[2], /^bound/);
  assert.deepEqual(canary, []);
});
