// Whether memory stays flat over many calls. The first tenth lets the heaps reach their working size.

import { createGuard } from '../../host-glue/core/index.js';
import { madeUpCommands, realProject } from '../shared/commands.js';

const CALLS = 100_000;
const WARM_UP = CALLS / 10;

/** The JavaScript heap and wasm's memory together, in MB. */
function memoryInUse() {
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

/** @type {import('../shared/row.js').Topic} */
export default async function* () {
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
