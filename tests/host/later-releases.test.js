// What later releases of DSH do otherwise than the one that the other tests run. Only those parts are stand-ins.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Confinement } from '../../host-glue/confine/index.js';
import { describeCall } from '../../host-glue/plugin/calls.js';
import { withNotice } from '../../host-glue/plugin/results.js';
import { startCanary } from '../support/listener.js';
import { run } from '../support/process.js';
import { openScene } from '../support/scene.js';

test('an asynchronous sandbox is tightened', { skip: process.platform !== 'linux' }, async (t) => {
  const { guard, workspace, read } = openScene(t);
  const canary = await startCanary();
  t.after(canary.close);
  const mounts = '--ro-bind / / --dev /dev --unshare-pid --proc /proc --die-with-parent --tmpfs /tmp'.split(' ');
  const sandbox = {
    confine: async (argv, { workspaceRoot: root }, signal) => {
      signal?.throwIfAborted();
      return { argv: ['bwrap', ...mounts, '--bind', root, root, '--', ...argv] };
    },
  };
  const services = { sandboxPolicy: { resolve: () => ({ mode: 'workspace-write' }) } };
  const ctx = { get: (name) => services[name], inject: (_, apply) => apply({ sandbox, effect: (start) => start() }) };
  const confinement = new Confinement(ctx, () => guard);
  assert.match((await confinement.status(guard)).summary, /bubblewrap/);

  const policy = { mode: 'workspace-write', workspaceRoot: workspace };
  const command = ['bash', '-c', `echo ran > ran; echo > /dev/tcp/127.0.0.1/${canary.port}`];
  const [program, ...args] = (await sandbox.confine(command, policy)).argv;
  const { exitCode } = await run(program, args, { cwd: workspace });
  assert.deepEqual([read('ran'), exitCode, canary.hits()], ['ran\n', 1, []]);
  await assert.rejects(sandbox.confine(command, policy, AbortSignal.abort()), { name: 'AbortError' });
});

test('relative paths start from the folder that a session has moved to', (t) => {
  const { guard, workspace, home } = openScene(t, { files: { 'sub/': '' } });
  const guards = { of: () => guard, confinement: { proven: () => undefined } };
  const judge = (folder, name, args, properties = { workdir: {} }) => {
    const ctx = { get: () => ({ get: () => folder }), tools: { get: () => ({ parameters: { properties } }) } };
    const agent = { session: { header: { id: 'session', cwd: workspace } } };
    return guard.decide(describeCall(ctx, guards, { name, arguments: args, agent }).call);
  };
  const sub = `${workspace}/sub`;

  assert.deepEqual(judge(sub, 'bash', { command: 'rm a' }).targetPaths, [`${sub}/a`]);
  assert.deepEqual(judge(sub, 'bash', { command: 'rm a', workdir: '..' }).targetPaths, [`${workspace}/a`]);
  assert.deepEqual(judge(sub, 'write', { file_path: 'a', content: '' }).targetPaths, [`${sub}/a`]);
  assert.equal(judge(home, 'bash', { command: 'rm a' }).rule, 'write-outside');
  assert.equal(judge(`${home}/.ssh`, 'grep', { pattern: '.' }).decision, 'deny');
  assert.equal(judge(home, 'bash', { command: 'rm a' }, {}).rule, 'unbounded-write');
  assert.equal(judge(workspace, 'bash', { command: 'rm a' }, {}).decision, 'allow');
});

test('a notice has the source that the format of the session log takes', () => {
  const kindIn = (version) =>
    withNotice({ content: [] }, 'Masked', { session: { header: { version } } }).additionalContexts[0].source.kind;
  assert.deepEqual([0, 3, 4].map(kindIn), ['plugin', 'plugin', 'plugin:undo-guard']);
});
