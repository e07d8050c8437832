// What confinement adds to one command: working out the profile, and starting the command under it.

import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Confinement } from '../../host-glue/confine/index.js';
import { Guard } from '../../host-glue/core/guard.js';
import { dshBin } from '../../tests/support/dsh/install.js';
import { createProject } from '../../tests/support/project.js';
import { median, race } from '../shared/timing.js';

const FILES = 20_000;

const COMMANDS = { 'a command that only reads': 'true', 'a command that runs code': './check.sh' };

/** DSH's own sandbox service, without the rest of DSH. */
async function hostSandbox() {
  const { resolve } = createRequire(await dshBin());
  /** @param {string} name */
  const load = (name) => import(pathToFileURL(resolve(`@deepseek-ai/${name}`)).href);
  const ctx = new (await load('cordis')).Context();
  await ctx.plugin((await load('dsh-sandbox-local')).default);
  return ctx;
}

function lifelikeProject() {
  const sources = Array.from({ length: FILES }, (_, n) => [`src/part${n % 400}/module${n}.js`, `// ${n}\n`]);
  const homeFiles = ['.ssh/id_rsa', '.aws/config', '.gnupg/', '.npmrc', '.config/git/ignore', '.config/gh/hosts.yml'];
  const caches = ['.npm/', '.cargo/registry/', '.cache/uv/', '.cache/go-build/', '.cache/pip/'];
  const project = createProject({
    files: { '.env': 'A=b\n', 'src/.env.local': 'A=c\n', 'check.sh': { text: '#!/bin/sh\n', mode: 0o755 } },
    home: Object.fromEntries([...homeFiles, ...caches].map((name) => [name, ''])),
    git: true,
  });
  project.write(Object.fromEntries(sources));
  return project;
}

/** @type {import('../shared/row.js').Topic} */
export default async function* () {
  const { workspace, home } = lifelikeProject();
  const guard = new Guard({ workspace, home, config: { verbose: false } });
  const ctx = await hostSandbox();
  const hostConfine = Object.getPrototypeOf(ctx.sandbox).confine.bind(ctx.sandbox);
  const confinement = new Confinement(ctx, () => guard);
  await new Promise(setImmediate);
  await confinement.ready(guard);
  const policy = { mode: 'workspace-write', workspaceRoot: workspace };

  /** @type {(confine: import('../../host-glue/confine/types.js').Confine, command: string) => object} */
  function runUnder(confine, command) {
    const [program, ...args] = /** @type {{ argv: string[] }} */ (confine(['bash', '-c', command], policy)).argv;
    const { status, stderr } = spawnSync(program, args, { cwd: workspace });
    if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
    return { args };
  }

  for (const [kind, command] of Object.entries(COMMANDS)) {
    const { result: prepared } = await guard.run({ tool: 'bash', arguments: { command } }, async (given) => given);
    if (!prepared) throw new Error(`${command} was denied`);
    const ours = () =>
      confinement.run(
        guard,
        prepared,
        async () => runUnder((...args) => ctx.sandbox.confine(...args), command),
        policy,
      );
    const host = () => runUnder(hostConfine, command);
    const started = performance.now();
    const first = await ours();
    yield {
      measure: `${kind}, the first time: its mounts are made`,
      ours: performance.now() - started,
      unit: 'ms',
    };
    if (JSON.stringify(first) === JSON.stringify(host())) throw new Error('nothing is confined on this machine');
    const samples = await race({ ours, host }, { rounds: 100, warmUp: 10 });
    yield {
      measure: `added to ${kind}, on ${FILES.toLocaleString('en')} files`,
      ours: median(samples.ours) - median(samples.host),
      unit: 'ms',
      peer: { name: "the command in DSH's own sandbox", value: median(samples.host) },
      max: 10,
    };
  }
  await guard.close();
}
