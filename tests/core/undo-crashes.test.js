// UNDO_KILLS sets how many times a host is killed, and UNDO_SEED where the random choices start.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { wasmModule } from '../../host-glue/core/wasm.js';
import { mustRun, run, start } from '../support/process.js';
import { createProject } from '../support/project.js';
import { digest, seeded } from './undo/random.js';
import { openSession, sessionFor } from './undo/session.js';

const KILLS = Number(process.env.UNDO_KILLS ?? 6);
const SEED = Number(process.env.UNDO_SEED ?? 1);

const script = (name, input) => [fileURLToPath(new URL(`undo/${name}.js`, import.meta.url)), JSON.stringify(input)];
const hasNamespaces = await run('unshare', ['-Urm', 'true']).then(
  ({ exitCode }) => exitCode === 0,
  () => false,
);

test(`no acknowledged checkpoint is lost in ${KILLS} kills`, async () => {
  let project;
  for (let kill = 0; kill < KILLS; kill++) {
    const seed = `${SEED} ${kill}`;
    const random = seeded(seed);
    const isNew = kill % 5 === 0;
    if (isNew) project = createProject({ files: { 'work/start': 'start' } });
    const dir = `${project.workspace}/work`;
    const atStart = digest(dir);
    const began = Date.now();
    const host = start(process.execPath, script('churn', { project, folder: 'work', seed, rounds: 1e6 }), {
      detached: true,
    });
    // A new store is also killed while it is being made.
    if (!isNew) await Promise.race([once(host.child.stdout, 'data'), host.ended]);
    await setTimeout(random(isNew ? 600 : 400));
    // Every other time its git dies with it, and otherwise runs on.
    process.kill(kill % 2 ? -host.child.pid : host.child.pid, 'SIGKILL');
    const { stdout, stderr } = await host.ended;
    assert.equal(stderr, '');

    const { guard, undo } = await openSession(project);
    const { operations } = await guard.log({ limit: 1e6 });
    const calls = operations.filter(({ kind, beganMs }) => kind === 'call' && beganMs >= began);
    const acknowledged = stdout.split('\n').slice(0, -1);
    assert.ok(calls.length >= acknowledged.length, seed);
    for (const position of acknowledged.length > 0 ? [acknowledged.length - 1, 0] : []) {
      await undo({ to: calls[position].id });
      assert.equal(digest(dir), acknowledged[position], `seed ${seed}, call ${position}`);
    }
    assert.equal(digest(dir), atStart, seed);
    await guard.close();
  }
});

test('what a person does after the host has died is not taken for its call', async (t) => {
  const project = createProject({ files: { notes: 'old\n' } });
  const program = `import fs from 'node:fs';
    import { createGuard } from 'dsh-undo-guard/core';
    const guard = await createGuard(${JSON.stringify({ workspace: project.workspace, home: project.home })});
    await guard.run({ tool: 'bash', arguments: { command: 'node slow.js' } }, async () => {
      await new Promise((resolve) => setTimeout(resolve, 2500));
      fs.writeFileSync(guard.workspace + '/built', '');
      process.kill(process.pid, 'SIGKILL');
    });`;
  await run(process.execPath, ['--input-type=module', '-e', program]);
  await setTimeout(1600);
  fs.writeFileSync(`${project.workspace}/notes`, 'mine\n');

  const { restored, kept } = await (await sessionFor(t, project)).guard.undo();
  assert.deepEqual(
    [restored, kept].map((list) => list.map(({ path }) => path)),
    [['built'], ['notes']],
  );
  assert.equal(fs.readFileSync(`${project.workspace}/notes`, 'utf8'), 'mine\n');
});

test('two processes share one workspace', async (t) => {
  const folders = ['one', 'two'];
  const project = createProject({ files: { 'one/start': '1', 'two/start': '2' } });
  const before = digest(project.workspace);
  const churn = (folder) =>
    mustRun(process.execPath, script('churn', { project, folder, seed: folder, rounds: 15, shared: true }));
  await Promise.all(folders.map(churn));

  const { guard, undo } = await sessionFor(t, project);
  const calls = (await guard.log({ limit: 1000 })).operations.filter(({ kind }) => kind === 'call');
  assert.equal(calls.length, 30);
  await undo({ to: calls[0].id });
  assert.equal(digest(project.workspace), before);
});

test('a full disk denies writes and loses nothing', { skip: !hasNamespaces && 'needs user namespaces' }, async () => {
  const project = createProject();
  const withSmallDisk = ['-Urm', 'sh', '-c', 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"', project.home];
  await mustRun('unshare', [...withSmallDisk, process.execPath, ...script('full-disk', project)]);
});

const isRoot = process.getuid() === 0;

test('modes bind an ordinary user', { skip: isRoot && !hasNamespaces && 'needs user namespaces' }, async () => {
  const asUser = isRoot ? ['unshare', '--map-user=1000', '--map-group=1000'] : [];
  const [command, ...args] = [...asUser, process.execPath, ...script('permissions', createProject())];
  await mustRun(command, args);
});

test('a process that never closes its guard still ends', async () => {
  const { workspace, home } = createProject();
  const program = `import { createGuard } from 'dsh-undo-guard/core';
    const guard = await createGuard(${JSON.stringify({ workspace, home })});
    const { operation } = await guard.run({ tool: 'bash', arguments: { command: 'touch a' } }, () => {});
    console.log(operation);`;
  const { stdout, timedOut } = await run(process.execPath, ['--input-type=module', '-e', program], {
    timeoutMs: 30_000,
  });
  assert.deepEqual([stdout, timedOut], ['1\n', false]);
});

test('a trap at any point of an undo leaves a store that opens, and an undo that resumes', async (t) => {
  const project = createProject({ files: { 'src/a.txt': 'a', 'src/b.txt': 'b' } });
  const before = digest(project.workspace);
  const { agent } = await sessionFor(t, project);
  const [waiting, traps] = [0, 0].map(() => new Int32Array(new SharedArrayBuffer(4)));
  const setup = JSON.stringify({ workspace: project.workspace, home: project.home, env: process.env });
  const workerData = { module: wasmModule(), setup, id: 'trapping', waiting, traps };
  const worker = new Worker(new URL('undo/trapping-worker.js', import.meta.url), { workerData });
  t.after(() => worker.terminate());
  const ask = async (job) => {
    worker.postMessage(JSON.stringify(job));
    return (await once(worker, 'message'))[0];
  };

  for (let readsOfClock = 1; ; readsOfClock++) {
    const operation = await agent('rm -r src');
    await ask({ job: 'log' });
    Atomics.store(traps, 0, readsOfClock);
    const { error } = await ask({ job: 'undo', operation });
    Atomics.store(traps, 0, 0);
    if (!error) break;
    assert.match(error, /crashed/);
    assert.ok(JSON.parse((await ask({ job: 'undo', operation })).answer).ok);
    assert.equal(digest(project.workspace), before);
  }
});
