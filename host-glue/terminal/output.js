// Writes to the descriptors themselves, because making `process.stdout` takes a fifth of the time that `check` has.

const fs = process.getBuiltinModule('node:fs');

const STDOUT = 1;
const STDERR = 2;

/** @param {number} descriptor */
const isTerminal = (descriptor) =>
  fs.fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(descriptor);

export const wantsColour = () => !process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal(STDOUT);

/** @param {import('../core/history.js').Answer} answer */
export function print({ text, exitCode, complaint }) {
  process.exitCode = exitCode;
  if (complaint) write(STDERR, `dsh-undo-guard: ${text}`);
  else write(STDOUT, text);
}

/**
 * Shows `text` in place of the last progress, on a terminal only.
 * @param {string} text
 */
export function showProgress(text) {
  if (isTerminal(STDERR)) write(STDERR, `\r\x1b[K${text}`);
}

/**
 * @param {number} descriptor
 * @param {string} text
 */
function write(descriptor, text) {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0) rest = rest.subarray(fs.writeSync(descriptor, rest));
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    // A reader that is slow gets the rest through the stream, and one that has gone wants no more.
    if (code === 'EAGAIN') (descriptor === STDOUT ? process.stdout : process.stderr).on('error', () => {}).write(rest);
    else if (code !== 'EPIPE') throw error;
  }
}
