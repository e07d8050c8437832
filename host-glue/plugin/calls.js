import { anchoredArguments } from './folder.js';
import { originOf } from './sessions.js';
import { persistentShell } from './shell.js';

/**
 * One of DSH's tool calls as the core takes it, with the guard that judges it.
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./guards.js').Guards} guards
 * @param {import('./dsh.js').Execution} exec
 */
export function describeCall(ctx, guards, exec) {
  const guard = guards.of(exec.agent);
  /** @type {import('../core/types.js').Call} */
  const call = {
    tool: exec.name,
    arguments: anchoredArguments(ctx, exec),
    ...originOf(exec.agent),
    persistent: persistentShell(ctx, exec),
    proven: guards.confinement.proven(guard, exec.agent?.session),
    settleLater: true,
  };
  return { guard, call };
}
