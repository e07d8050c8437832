// Later releases of DSH let a session move to another folder, from which its relative paths then start.

import path from 'node:path';

/** @import { Context, Execution } from './dsh.js' */

/** @type {Record<string, string>} */
const PATH_ARGUMENTS = {
  bash: 'workdir',
  glob: 'path',
  grep: 'path',
  read: 'file_path',
  read_image: 'file_path',
  lsp: 'file_path',
  write: 'file_path',
  edit: 'file_path',
};

/**
 * The folder that an agent's session has moved to, if it has left its workspace's root.
 * @param {Context} ctx
 * @param {Execution['agent']} agent
 */
export function movedTo(ctx, agent) {
  const folder = agent && ctx.get('workingDirectory')?.get(agent.session);
  return folder === agent?.session.header.cwd ? undefined : folder;
}

/**
 * A call's arguments with its path made absolute, since the core starts relative ones from the workspace.
 * @param {Context} ctx
 * @param {Execution} exec
 */
export function anchoredArguments(ctx, { name, arguments: given, agent }) {
  const [folder, key] = [movedTo(ctx, agent), PATH_ARGUMENTS[name]];
  if (!folder || !key || typeof given !== 'object') return given;
  const named = /** @type {Record<string, unknown> | null} */ (given)?.[key] ?? '';
  if (typeof named !== 'string' || path.isAbsolute(named)) return given;
  // DSH takes `..` out of a command's folder, while a search hands it to the kernel.
  return { ...given, [key]: name === 'bash' ? path.resolve(folder, named) : `${folder}/${named}` };
}
