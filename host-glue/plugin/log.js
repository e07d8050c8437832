/**
 * In a headless run stdout is the agent's answer, and the host's logger prints nothing.
 * @param {string} text
 */
export function log(text) {
  console.error(`[undo-guard] ${text}`);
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
