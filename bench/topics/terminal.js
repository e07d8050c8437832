import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createGuard } from 'dsh-undo-guard/core';
import { createProject } from '../../tests/support/project.js';
import { terminalMain } from '../../tests/support/scene.js';
import { median, race } from '../shared/timing.js';

const LONG_LOG = 200_000;

/** @type {import('../shared/row.js').Topic} */
export default async function* () {
  const { workspace, home } = createProject({ files: { 'src/a.js': 'one\n' }, git: true });
  const guard = await createGuard({ workspace, home, config: { verbose: false } });
  const call = { tool: 'write', arguments: { file_path: 'src/a.js', content: 'two\n' }, session: 'bench', turn: 1 };
  await guard.run(call, () => fs.writeFileSync(`${workspace}/src/a.js`, 'two\n'));
  const log = `${(await guard.status()).store?.dir}/audit.jsonl`;
  await guard.close();

  /** @param {string[]} args */
  const node =
    (...args) =>
    () =>
      execFileSync(process.execPath, args, { cwd: workspace, env: { PATH: process.env.PATH, HOME: home } });
  const times = await race(
    {
      bare: node('-e', '0'),
      check: node(terminalMain, 'check', 'rm -rf src && git status'),
      status: node(terminalMain, 'status'),
      log: node(terminalMain, 'log'),
      diff: node(terminalMain, 'diff'),
    },
    { rounds: 41, warmUp: 2 },
  );
  /** @param {number[]} samples */
  const overBare = (samples) => median(samples) - median(times.bare);
  yield { measure: 'check, on top of a bare Node start', ours: overBare(times.check), unit: 'ms', max: 30 };
  for (const name of /** @type {const} */ (['status', 'log', 'diff'])) {
    yield { measure: `${name}, on top of a bare Node start`, ours: overBare(times[name]), unit: 'ms' };
  }

  fs.appendFileSync(log, fs.readFileSync(log, 'utf8').repeat(LONG_LOG));
  const long = await race(
    { status: node(terminalMain, 'status'), log: node(terminalMain, 'log') },
    { rounds: 5, warmUp: 1 },
  );
  for (const name of /** @type {const} */ (['status', 'log'])) {
    const peer = { name: 'one of one line', value: median(times[name]) };
    yield { measure: `${name}, with an audit log of ${LONG_LOG} lines`, ours: median(long[name]), unit: 'ms', peer };
  }
}
