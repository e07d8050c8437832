/**
 * How many milliseconds `work` takes. A synchronous one is not charged for an `await`.
 * @param {() => unknown} work
 */
export async function time(work) {
  const started = performance.now();
  const result = work();
  if (result instanceof Promise) await result;
  return performance.now() - started;
}

/**
 * Times contenders in turns, so that a busy moment of the machine falls on all of them.
 * @template {string} Name
 * @param {Record<Name, (round: number) => unknown>} contenders
 * @param {{ rounds: number, warmUp?: number }} plan The first `warmUp` rounds come on top and are not counted.
 * @returns {Promise<Record<Name, number[]>>} Milliseconds for each round.
 */
export async function race(contenders, { rounds, warmUp = 0 }) {
  const names = /** @type {Name[]} */ (Object.keys(contenders));
  const samples = /** @type {Record<Name, number[]>} */ ({});
  for (const name of names) samples[name] = [];
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const name of names) {
      const elapsed = await time(() => contenders[name](round));
      if (round >= warmUp) samples[name].push(elapsed);
    }
  }
  return samples;
}

/** @param {number[]} samples */
export const mean = (samples) => samples.reduce((sum, sample) => sum + sample, 0) / samples.length;

/** @type {(samples: number[], percent: number) => number} */
export const percentile = (samples, percent) =>
  samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];

/** @param {number[]} samples */
export const median = (samples) => percentile(samples, 50);
