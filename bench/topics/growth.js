// Whether time and memory grow in proportion to the input. It takes the names of shapes, or measures all.
// Wasm's memory never shrinks, so each shape gets a process of its own.

import { execFileSync } from 'node:child_process';
import { createGuard } from '../../host-glue/core/index.js';
import { createProject } from '../../tests/support/project.js';
import { SHAPES } from '../shared/shapes.js';

const FACTOR = 10;
/** Sorting, and buffers that double, take a linear cost somewhat past the factor. A quadratic one nears 100. */
const MAX_RATIO = 2 * FACTOR;
const ROUNDS = 5;
/** Less than this is lost in what a guard takes to start. */
const LEAST_MB = 0.25;

/** @type {import('../shared/row.js').Topic} */
export default async function* (names) {
  for (const name of names.length > 0 ? names : Object.keys(SHAPES)) {
    // With one compiler and one thread, the processor's time is the work's alone.
    const args = ['--no-liftoff', '--single-threaded', '--expose-gc', import.meta.filename, name];
    const [usual, large] = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
    const measure = `${SHAPES[name].size * FACTOR} ${name} (${large.rule})`;
    /** @param {'ms' | 'MB'} unit */
    const costs = (unit) => ({ ours: large[unit], unit, peer: { name: 'a tenth', value: usual[unit] } });
    yield { measure, ...costs('ms'), maxRatio: MAX_RATIO };
    yield { measure: '  memory', ...costs('MB'), maxRatio: MAX_RATIO };
  }
}

/**
 * The least processor time that a verdict takes.
 * @param {import('../shared/shapes.js').Input} input
 */
async function judge({ command, files, config }) {
  const { workspace, home } = createProject({ files });
  const open = () => createGuard({ workspace, home, config });
  const shared = await open();
  let [ms, rule] = [Number.POSITIVE_INFINITY, ''];
  for (let round = 0; round < ROUNDS; round++) {
    const before = process.cpuUsage();
    const guard = config ? await open() : shared;
    ({ rule } = guard.decide({ tool: 'bash', arguments: { command } }));
    const { user, system } = process.cpuUsage(before);
    ms = Math.min(ms, (user + system) / 1000);
    if (config) await guard.close();
  }
  await shared.close();
  return { ms, rule };
}

/** The memory outside JavaScript's heap, which is mostly wasm's. */
function wasmMegabytes() {
  globalThis.gc?.();
  globalThis.gc?.();
  return process.memoryUsage().external / 1e6;
}

if (process.argv[1] === import.meta.filename) {
  const { size, make } = SHAPES[process.argv[2]];
  await judge(make(1));
  const start = wasmMegabytes();
  const costs = [];
  for (const count of [size, size * FACTOR]) {
    costs.push({ ...(await judge(make(count))), MB: Math.max(wasmMegabytes() - start, LEAST_MB) });
  }
  console.log(JSON.stringify(costs));
}
