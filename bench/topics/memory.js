// Whether memory stays flat over many calls. The first tenth lets the heaps reach their working size.

import fs from 'node:fs';
import { Guard } from '../../host-glue/core/guard.js';
import { createGuard } from '../../host-glue/core/index.js';
import { createProject } from '../../tests/support/project.js';
import { madeUpCommands, realProject } from '../shared/commands.js';

/** @import { Row } from '../shared/row.js' */

const CALLS = 100_000;
const WARM_UP = CALLS / 10;

/** The JavaScript heap and wasm's memory together, in MB. */
function memoryInUse() {
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

/** @returns {AsyncGenerator<Row>} */
async function* verdicts() {
  const commands = madeUpCommands(WARM_UP + CALLS);
  const { workspace, home } = realProject();
  const guard = await createGuard({ workspace, home });
  /** @param {string[]} part */
  const judge = (part) => {
    for (const command of part) {
      guard.decide({ tool: 'bash', arguments: { command } });
      guard.redact(command);
    }
  };

  judge(commands.slice(0, WARM_UP));
  const before = memoryInUse();
  judge(commands.slice(WARM_UP));
  const growth = memoryInUse() - before;
  // Naming the commands here also keeps them from being collected before the second reading.
  const measure = `growth over ${commands.length - WARM_UP} distinct calls of decide and redact`;
  yield { measure, ours: growth, unit: 'MB', max: 1 };
  await guard.close();
}

/**
 * Each call writes new contents, and a turn ends after every hundred. The Keeper has a thread of its own, so this goes
 * by the whole process, whose least size over a stretch leaves out garbage that is yet to be collected.
 * @returns {AsyncGenerator<Row>}
 */
async function* writes() {
  const { workspace, home } = createProject();
  const guard = new Guard({ workspace, home, config: { verbose: false } });
  const least = [];
  for (let stretch = 0; stretch < 1 + CALLS / WARM_UP; stretch++) {
    const sizes = [];
    for (let call = stretch * WARM_UP; call < (stretch + 1) * WARM_UP; call++) {
      const origin = { session: 'memory', turn: Math.floor(call / 100) };
      const [file_path, content] = [`${workspace}/${call % 50}.txt`, `version ${call}\n`];
      await guard.run({ tool: 'write', arguments: { file_path, content }, ...origin }, () =>
        fs.writeFileSync(file_path, content),
      );
      if (call % 100 < 99) continue;
      await guard.endTurn(origin);
      globalThis.gc?.();
      sizes.push(process.memoryUsage.rss() / 1e6);
    }
    least.push(Math.min(...sizes.slice(sizes.length / 2)));
  }
  await guard.close();
  const peer = { name: `after ${WARM_UP}`, value: least[0] };
  yield { measure: `the process after ${CALLS} more writes`, ours: least[least.length - 1], unit: 'MB', peer };
}

/** @type {import('../shared/row.js').Topic} */
export default async function* (args) {
  for (const [name, part] of Object.entries({ verdicts, writes })) {
    if (args.length === 0 || args.includes(name)) yield* part();
  }
}
