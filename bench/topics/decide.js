// The verdict on distinct commands in a real workspace. Usage: npm run bench -- decide [FILE.jsonl]

import { createGuard } from '../../host-glue/core/index.js';
import { gemini, safetyNet } from '../peers/gates.js';
import { commandsIn, madeUpCommands, realProject } from '../shared/commands.js';
import { mean, percentile, race } from '../shared/timing.js';

/** @type {import('../shared/row.js').Topic} */
export default async function* ([file]) {
  const commands = file ? commandsIn(file) : madeUpCommands(5000);
  const { workspace, home } = realProject();
  const guard = await createGuard({ workspace, home });
  /** @type {import('../peers/gates.js').Gate} */
  const ours = (command) => guard.decide({ tool: 'bash', arguments: { command } });
  const gates = { ours, 'Gemini CLI': await gemini(workspace), 'cc-safety-net': await safetyNet(workspace) };
  process.env.HOME = home;

  // Each gate sees each command once, the first tenth to warm up. It has the machine to itself meanwhile, so that none
  // pays for another's garbage.
  const warmUp = Math.floor(commands.length / 10);
  /** @type {Record<string, number[]>} */
  const times = {};
  for (const [name, gate] of Object.entries(gates)) {
    globalThis.gc?.();
    const plan = { warmUp, rounds: commands.length - warmUp };
    times[name] = (await race({ gate: (round) => gate(commands[round]) }, plan)).gate;
  }
  await guard.close();

  const statistics = { mean, '99th percentile': (/** @type {number[]} */ samples) => percentile(samples, 99) };
  for (const [statistic, of] of Object.entries(statistics)) {
    const row = { measure: `decide on ${commands.length} commands, ${statistic}`, ours: of(times.ours), unit: 'ms' };
    yield { ...row, peer: { name: 'Gemini CLI', value: of(times['Gemini CLI']) }, maxRatio: 0.1 };
    yield { ...row, peer: { name: 'cc-safety-net', value: of(times['cc-safety-net']) } };
  }
}
