// A scripted turn in the real DSH, with the plugin and without. The model answers at once, so this is the worst case.

import { edit, read, tool, write } from '../../tests/support/calls.js';
import { drive } from '../../tests/support/drive.js';
import { createProject } from '../../tests/support/project.js';
import { median } from '../shared/timing.js';

const ROUNDS = 5;

/** @param {number} n */
const source = (n) => `src/part${n % 10}/module${n}.js`;

const files = {
  'test.js': "import { value0 } from './src/part0/module0.js';\nconsole.log(value0(1));\n",
  'package.json': '{ "type": "module" }\n',
  ...Object.fromEntries(
    Array.from({ length: 198 }, (_, n) => [
      source(n),
      `export const value${n} = (x) => x + ${n};\n${'// A line that stands for the rest of the module.\n'.repeat(80)}`,
    ]),
  ),
};

const calls = Array.from({ length: 10 }, (_, n) => [
  tool('grep', { pattern: `value${n}1\\b` }),
  read(source(n)),
  edit(source(n), 'x +', 'x *'),
  tool('glob', { pattern: `src/part${n}/*.js` }),
  read(source(n + 50)),
  write(`notes/${n}.md`, 'A note.\n'),
  `sed -n 1,40p ${source(n + 100)} | grep -c line`,
  `cp ${source(n)} ${source(n)}.bak && rm ${source(n + 150)}`,
  'node test.js',
  'git status --short && git diff --stat',
]).flat();

/** @param {boolean} plugin */
async function timeTurn(plugin) {
  // The first call waits for the first capture, and the last one marks the end.
  const run = await drive({
    plugin,
    project: createProject({ files, git: true }),
    calls: ['node test.js', ...calls, 'true'],
  });
  const failed = run.calls.find(({ result }) => result === null || /^Error:|\[exit code/.test(result));
  if (failed || run.exitCode !== 0) throw new Error(`the turn failed: ${JSON.stringify(failed)}\n${run.stderr}`);
  return run.calls[calls.length + 1].at - run.calls[1].at;
}

/** @type {import('../shared/row.js').Topic} */
export default async function* () {
  const guarded = [];
  const bare = [];
  for (let round = 0; round < ROUNDS; round++) {
    guarded.push(await timeTurn(true));
    bare.push(await timeTurn(false));
  }
  yield {
    measure: `a turn of ${calls.length} mixed calls on 200 files, median`,
    ours: median(guarded),
    unit: 'ms',
    peer: { name: 'DSH without the plugin', value: median(bare) },
    maxRatio: 1.1,
  };
}
