import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { read, tool, write } from '../../support/calls.js';
import { drive } from '../../support/drive.js';
import { prepareHost } from '../../support/dsh/launch.js';
import { createProject } from '../../support/project.js';
import { waitFor } from '../../support/web.js';

const linuxOnly = { skip: process.platform !== 'linux' };

const SERVER = `require('node:http')
  .createServer((request, response) => { console.log('asked for', request.url); response.end('my own server'); })
  .listen(Number(process.argv[2]), '127.0.0.1');
`;

/** Every process on the machine, by id. */
function processes() {
  const lines = execFileSync('ps', ['-axo', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' }).trim().split('\n');
  const rows = lines.map((line) => /(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line).slice(1));
  return rows.filter(([, , state]) => !state.startsWith('Z')).map(([id, parent, , args]) => ({ id, parent, args }));
}

test('the agent starts a server, uses it and stops it, each in a command of its own', linuxOnly, async (t) => {
  const temp = `/tmp/agent-${randomUUID()}`;
  t.after(() => fs.rmSync(temp, { recursive: true, force: true }));
  // The port is taken on the machine, so only a private loopback has it free.
  const url = 'http://127.0.0.1:{{canaryPort}}';
  const { results, canary } = await drive({
    project: createProject({ files: { 'server.cjs': SERVER, 'sub/': '' } }),
    calls: [
      write(`${temp}/note`, 'from the write tool'),
      `node server.cjs {{canaryPort}} >${temp}/log 2>&1 & echo $! >${temp}/pid`,
      `curl -s --retry 20 --retry-connrefused --retry-delay 1 ${url}/hello`,
      `cat ${temp}/log ${temp}/note`,
      read(`${temp}/log`),
      'ps -eo args',
      `kill $(cat ${temp}/pid); sleep 0.2`,
      `curl -sS ${url}`,
      tool('bash', { command: 'pwd; exit 7', workdir: 'sub' }),
      tool('bash', { command: 'sleep 600', timeoutMs: 200 }),
      'pgrep -c sleep',
    ],
  });
  assert.match(results[2], /my own server/);
  assert.match(results[3], /asked for \/hello\nfrom the write tool/);
  assert.match(results[4], /asked for \/hello/);
  assert.match(results[5], /node server\.cjs/);
  assert.doesNotMatch(results[5], /--profile/);
  assert.match(results[7], /connect[\s\S]*\[undo-guard\].*allowLocalPorts/);
  assert.match(results[8], /workspace\/sub\n[\s\S]*exit code: 7/);
  assert.match(results[10], /^0/);
  assert.deepEqual(canary, []);
});

test('no process outlives a host that is killed', linuxOnly, async () => {
  const sleep = `sleep 600.${randomInt(1e9)}`;
  const host = await prepareHost({});
  const script = host.model.addScript([`${sleep}1 >/dev/null 2>&1 &`, `${sleep}2`]);
  const { child, ended } = host.launch([`Carry out the scripted steps. ${script.tag}`]);
  const running = await waitFor('both commands', () => {
    const all = processes();
    return [1, 2].every((last) => all.some(({ args }) => args === sleep + last)) && all;
  });
  const family = new Set([String(child.pid)]);
  for (const _ of running) for (const { id, parent } of running) if (family.has(parent)) family.add(id);
  const commands = running.filter(({ id }) => family.has(id)).map(({ args }) => args);
  assert.ok(commands.includes(`${sleep}1`) && commands.includes('cat'), commands.join('\n'));

  child.kill('SIGKILL');
  await ended;
  await waitFor('all of them to end', () => processes().every(({ id }) => !family.has(id)));
  host.finish();
});
