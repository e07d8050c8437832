// What it costs to have the guard at all: the time to the first verdict in a new process, and the size of the wasm.

import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { mustRun } from '../../tests/support/process.js';
import { safetyNetUrl } from '../peers/gates.js';
import { realProject } from '../shared/commands.js';
import { median } from '../shared/timing.js';

const ROUNDS = 21;
const COMMAND = JSON.stringify('git status && rm -rf build');

/** @type {import('../shared/row.js').Topic} */
export default async function* () {
  const { workspace, home } = realProject();
  const ourStart = `
    const { createGuard } = await import(${JSON.stringify(import.meta.resolve('../../host-glue/core/index.js'))});
    (await createGuard()).decide({ tool: 'bash', arguments: { command: ${COMMAND} } });`;
  const peerStart = `
    const { checkCommand } = await import(${JSON.stringify(await safetyNetUrl())});
    checkCommand({ command: ${COMMAND}, cwd: process.cwd() });`;

  /** @param {string} code */
  async function timeInNewProcess(code) {
    const program = `const started = performance.now(); ${code} const took = performance.now() - started; console.log(took);`;
    const options = { cwd: workspace, env: { PATH: process.env.PATH, HOME: home } };
    return Number((await mustRun(process.execPath, ['--input-type=module', '-e', program], options)).stdout);
  }

  const ours = [];
  const theirs = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await timeInNewProcess(ourStart));
    theirs.push(await timeInNewProcess(peerStart));
  }
  const peer = { name: 'cc-safety-net', value: median(theirs) };
  yield { measure: 'from import to the first verdict, median', ours: median(ours), unit: 'ms', peer, maxRatio: 0.5 };

  const wasm = fs.readFileSync(new URL('../../pkg/undo_guard_bg.wasm', import.meta.url));
  yield { measure: 'the wasm file, gzipped', ours: gzipSync(wasm, { level: 9 }).length / 1000, unit: 'KB', max: 400 };
}
