// Puts text into the core's input buffer. wasm-bindgen's own way copies it one character at a time.

/** @import { Guard as Core } from '../../pkg/undo_guard.js' */

const LONGEST_CHARACTER = 4;

/**
 * Returns the number of bytes, or nothing if the text is past the core's limit.
 * @param {Core} core
 * @param {string} text
 */
export function putText(core, text) {
  if (!globalThis.Buffer) return putBytes(core, new TextEncoder().encode(text));
  /** @param {number} room */
  const write = (room) => {
    const input = inputBuffer(core, room);
    return input && Buffer.from(input.buffer, input.byteOffset, room).write(text);
  };
  // Measuring a text takes as long as encoding it, and most are nearly all ASCII.
  const guess = text.length + (text.length >> 4) + LONGEST_CHARACTER;
  const written = write(guess);
  return written !== undefined && written <= guess - LONGEST_CHARACTER ? written : write(Buffer.byteLength(text));
}

/**
 * @param {Core} core
 * @param {Uint8Array} bytes
 */
export function putBytes(core, bytes) {
  const input = inputBuffer(core, bytes.length);
  input?.set(bytes);
  return input?.length;
}

/**
 * @param {Core} core
 * @param {number} length
 */
function inputBuffer(core, length) {
  const address = core.input(length);
  return address === undefined ? undefined : new Uint8Array(core.memory().buffer, address, length);
}
