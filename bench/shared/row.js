/**
 * One line of the report. Lower is always better.
 * @typedef {object} Row
 * @property {string} measure
 * @property {number} ours
 * @property {string} unit Times are given in `ms`.
 * @property {{ name: string, value: number }} [peer] Measured in the same run.
 * @property {number} [maxRatio] The target for ours ÷ the peer's: 0.1 is ten times as fast.
 * @property {number} [max] The target for ours, in `unit`.
 *
 * @typedef {(args: string[]) => AsyncGenerator<Row>} Topic
 */

const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {Row} row */
export function formatRow({ measure, ours, unit, peer, maxRatio, max }) {
  /** @param {number} value */
  const amount = (value) =>
    unit === 'ms' && Math.abs(value) < 1 ? `${number.format(value * 1000)} µs` : `${number.format(value)} ${unit}`;
  /** @type {(met: boolean, limit: string) => string} */
  const target = (met, limit) => `[at most ${limit}: ${met ? 'met' : 'MISSED'}]`;

  const parts = [`  ${measure.padEnd(58)}`, amount(ours).padStart(10)];
  if (peer) {
    const ratio = ours / peer.value;
    parts.push(` ${number.format(ratio)} × ${peer.name} (${amount(peer.value)})`);
    if (maxRatio !== undefined) parts.push(target(ratio <= maxRatio, `${maxRatio} ×`));
  }
  if (max !== undefined) parts.push(target(ours <= max, amount(max)));
  return parts.join(' ');
}
