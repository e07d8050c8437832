// Steps for the scripted model. A bare string is a bash command.

/** @typedef {import('./dsh/model.js').Step} Step */

/** @type {(name: string, args?: Step['arguments']) => Step} */
export const tool = (name, args = {}) => ({ name, arguments: args });

/** @type {(path: string) => Step} */
export const read = (path) => tool('read', { file_path: path });

/** @type {(path: string, content: string) => Step} */
export const write = (path, content) => tool('write', { file_path: path, content });

/** @type {(path: string, from: string, to: string) => Step} */
export const edit = (path, from, to) => tool('edit', { file_path: path, old_string: from, new_string: to });

/** @type {(calls: Array<Step | string>, name?: string) => Step} */
export const subagent = (calls, name = 'subagent') => ({
  ...tool(name, { description: 'A part of the task', prompt: 'Carry out your steps.', run_in_background: false }),
  child: calls,
});
