// DSH has two tools named `bash`: one starts afresh for each call, the other keeps its folder and variables.

import { movedTo } from './folder.js';

/** @import { Agent, Context, Execution, Result } from './dsh.js' */

const RESET_NOTICE = 'The persistent bash shell was reset';

/**
 * What the core knows of each agent's persistent shell. Like the shell, it outlives a reload.
 * @type {WeakMap<Agent, { state?: object }>}
 */
const shells = new WeakMap();

/**
 * The holder of the shell's state, if the call goes to a persistent shell.
 * @param {Context} ctx
 * @param {Execution} exec
 */
export function persistentShell(ctx, { name, agent }) {
  if (name !== 'bash' || !agent) return undefined;
  const startsAfresh = 'workdir' in (ctx.tools.get(name, agent)?.parameters.properties ?? {});
  if (startsAfresh) return undefined;
  if (!shells.has(agent)) shells.set(agent, movedTo(ctx, agent) ? { state: { lost: true } } : {});
  return shells.get(agent);
}

/**
 * DSH replaces a shell that exits, times out or is interrupted. A command can print the same notice, so the state
 * becomes unknown, and not that of a new shell.
 * @param {{ state?: object }} shell
 * @param {Result} result
 */
export function noticeReset(shell, result) {
  if (result.isError || String(result.value).includes(RESET_NOTICE)) shell.state = { lost: true };
}
