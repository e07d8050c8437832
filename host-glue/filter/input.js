// Puts text into the core's input buffer. wasm-bindgen's own way copies it one character at a time.

/** @import { Guard as Core } from '../../pkg/undo_guard.js' */

const encoder = new TextEncoder();

/**
 * Returns the number of bytes, or nothing if the text is past the core's limit.
 * @param {Core} core
 * @param {string} text
 */
export function putText(core, text) {
  let length = 0;
  // Most text is nearly all ASCII. Where the first room falls short, little is left to encode.
  for (let rest = text, room = text.length + (text.length >> 5); ; room = Math.max(4, 3 * rest.length)) {
    const buffer = inputBuffer(core, length + room) ?? inputBuffer(core, length + Math.max(4, rest.length));
    if (!buffer) return undefined;
    const { read, written } = encoder.encodeInto(rest, buffer.subarray(length));
    length += written;
    if (read === rest.length) return length;
    rest = rest.slice(read);
  }
}

/**
 * @param {Core} core
 * @param {Uint8Array} bytes
 */
export function putBytes(core, bytes) {
  const buffer = inputBuffer(core, bytes.length);
  buffer?.set(bytes);
  return buffer?.length;
}

/**
 * @param {Core} core
 * @param {number} length
 */
function inputBuffer(core, length) {
  const address = core.input(length);
  return address === undefined ? undefined : new Uint8Array(core.memory().buffer, address, length);
}
