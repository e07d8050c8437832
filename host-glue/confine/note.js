// Adds the core's note on the sandbox to the result of a command, in whichever shape the host returns that.

/** @import { Prepared } from './types.js' */

/** @typedef {(ending: { needs?: object, failed: boolean, output: string }) => string | null} Ask */

/** Errors are printed last. */
const OUTPUT_READ = 16_384;

/**
 * @template Result
 * @param {Result} result
 * @param {Prepared} prepared
 * @param {Ask} ask
 * @returns {Result}
 */
export function withNote(result, { needs }, ask) {
  const { value } = /** @type {{ value?: any }} */ (result);
  /** @type {(text: string, ending: Parameters<Ask>[0]) => string} */
  const noted = (text, ending) => {
    const note = ask({ ...ending, output: ending.output.slice(-OUTPUT_READ).toWellFormed() });
    return note ? `${text}${/[^\n]$/.test(text) ? '\n' : ''}${note}\n` : text;
  };

  if (value?.kind === 'foreground' && value.sandbox?.enforcement) {
    const { exitCode, stdout, stderr } = value;
    const text = noted(stderr.text, { needs, failed: exitCode !== 0, output: stdout.text + stderr.text });
    return text === stderr.text ? result : { ...result, value: { ...value, stderr: { ...stderr, text } } };
  }
  if (needs?.persistent && typeof value === 'string') {
    const text = noted(value, { needs, failed: /\[exit code: \d+\]\s*$/.test(value), output: value });
    return text === value ? result : { ...result, value: text };
  }
  if (value?.job && typeof value.text === 'string') {
    const text = noted(value.text, { failed: false, output: value.text });
    return text === value.text ? result : { ...result, value: { ...value, text } };
  }
  return result;
}
