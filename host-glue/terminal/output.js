const fs = process.getBuiltinModule('node:fs');

const STDOUT = 1;
const STDERR = 2;

/**
 * Looks at the descriptor first, because making `process.stdout` costs a few milliseconds.
 * @param {1 | 2} descriptor
 */
const isTerminal = (descriptor) =>
  fs.fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(descriptor);

export const wantsColour = () => !process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal(STDOUT);

/** @param {import('../core/history.js').Answer} answer */
export function print({ text, exitCode, complaint }) {
  process.exitCode = exitCode;
  const stream = complaint ? process.stderr : process.stdout;
  stream.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
    if (error.code !== 'EPIPE') throw error;
  });
  stream.write(complaint ? `dsh-undo-guard: ${text}` : text);
}

/**
 * Shows `text` in place of the last progress, on a terminal only.
 * @param {string} text
 */
export function showProgress(text) {
  if (isTerminal(STDERR)) process.stderr.write(`\r\x1b[K${text}`);
}
