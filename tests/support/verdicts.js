import assert from 'node:assert/strict';
import { Guard } from '../../host-glue/core/guard.js';

const DENIAL = /^Error: .*undo-guard/;

/**
 * The text that the model got is a denial by this plugin, and not some other error.
 * @param {string | null} result
 * @param {RegExp} [reason]
 */
export function assertDenied(result, reason = DENIAL) {
  assert.match(result ?? '', DENIAL);
  assert.match(result ?? '', reason);
}

/**
 * The call ran and succeeded.
 * @param {string | null} result
 * @param {RegExp} [output]
 */
export function assertRan(result, output = /(?:)/) {
  assert.ok(result !== null, 'the call got no result');
  assert.doesNotMatch(result, /^Error:|\[exit code: /);
  assert.match(result, output);
}

/**
 * The names of the tools that the gate does not know.
 * @param {Array<{ name: string }>} tools
 */
export function unmapped(tools) {
  const guard = new Guard({ workspace: '/ws', home: '/home/user' });
  return tools.map(({ name }) => name).filter((tool) => guard.decide({ tool, arguments: {} }).rule === 'unknown-tool');
}

/**
 * @param {import('./project.js').Project} project
 * @returns {Array<Record<string, any>>}
 */
export function auditLog(project) {
  const lines = project.read('.tm-guard/audit.jsonl').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}
