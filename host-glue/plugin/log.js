const PROGRESS_INTERVAL_MS = 2000;

/**
 * In a headless run stdout is the agent's answer, and the host's logger prints nothing.
 * @param {string} text
 */
export function log(text) {
  console.error(`[undo-guard] ${text}`);
}

/**
 * Logs the progress of long work, a line every few seconds.
 * @returns {import('../core/types.js').Options['onProgress']}
 */
export function progressLogger() {
  let quietUntil = Date.now() + PROGRESS_INTERVAL_MS;
  return ({ task, done, total }) => {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + PROGRESS_INTERVAL_MS;
    log(`${task}: ${done} of ${total}`);
  };
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs work that nobody waits for, and only logs a failure: an unhandled rejection would end the host.
 * @param {string} what
 * @param {() => unknown} work
 */
export async function attempt(what, work) {
  try {
    await work();
  } catch (error) {
    log(`Could not ${what}: ${messageOf(error)}`);
  }
}
