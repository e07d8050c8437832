// The shapes of DSH's tool results.

import { randomUUID } from 'node:crypto';

/** @import { Result } from './dsh.js' */

/**
 * @param {string} message
 * @returns {Result}
 */
export function errorResult(message) {
  return { isError: true, error: { message }, content: [{ type: 'text', text: `Error: ${message}` }] };
}

/**
 * The model gets the notice as a message after the result.
 * @param {Result} result
 * @param {string} text
 * @param {import('./dsh.js').Agent} [agent]
 * @returns {Result}
 */
export function withNotice(result, text, agent) {
  // From format 4 on, the session log refuses the kind `plugin`. Before that, a log with a new kind cannot be migrated.
  const hasOwnKinds = (agent?.session.header.version ?? 0) >= 4;
  const source = hasOwnKinds ? { kind: 'plugin:undo-guard' } : { kind: 'plugin', plugin: 'undo-guard' };
  /** @type {import('./dsh.js').Message} */
  const notice = { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source };
  return { ...result, additionalContexts: [...(result.additionalContexts ?? []), notice] };
}

/**
 * How a call failed, if it did. To DSH a command that fails is no error.
 * @param {string} tool
 * @param {Result} result
 */
export function failureOf(tool, result) {
  if (result.isError) return result.error.message;
  if (tool !== 'bash') return undefined;
  const value = /** @type {string | { exitCode?: number, signal?: string, timedOut?: boolean }} */ (result.value);
  // The persistent shell gives only text.
  if (typeof value === 'string') return value.match(/\[(exit code: \d+)\]$/)?.[1].replace(' code:', '');
  if (value.timedOut) return 'timed out';
  return value.exitCode ? `exit ${value.exitCode}` : (value.signal ?? undefined);
}
