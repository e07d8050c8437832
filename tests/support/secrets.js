// Secrets for tests, made up at run time so that none is committed.

import { createHash } from 'node:crypto';

/**
 * Letters and digits that look random, and are the same for the same label.
 * @param {string} label
 * @param {number} length
 */
export function randomText(label, length) {
  const bytes = createHash('shake256', { outputLength: 2 * length }).update(label);
  return bytes.digest('base64').replace(/\W/g, '').slice(0, length);
}

/** @param {string} label */
export const githubToken = (label) => `ghp_${randomText(label, 36)}`;

/** @param {string} label */
export function privateKey(label) {
  const body = Array.from({ length: 8 }, (_, line) => randomText(`${label} ${line}`, 64));
  const text = ['BEGIN', 'END'].map((end) => `-----${end} PRIVATE KEY-----\n`).join(`${body.join('\n')}\n`);
  return { body, text };
}
