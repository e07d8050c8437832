import assert from 'node:assert/strict';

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
 * @param {import('./project.js').Project} project
 * @returns {Array<Record<string, any>>}
 */
export function auditLog(project) {
  const lines = project.read('.tm-guard/audit.jsonl').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}
