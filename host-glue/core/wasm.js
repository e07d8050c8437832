// Loads the wasm module for this thread, and replaces its instance after a trap.

import * as bindings from '../../pkg/undo_guard.js';

/** @type {WebAssembly.Module | undefined} */
let compiled;

/** Goes up with each new instance. Objects made in an earlier one are dead. */
let generation = 0;

/** The compiled module, which a worker can be handed instead of compiling its own. */
export function wasmModule() {
  const file = new URL('../../pkg/undo_guard_bg.wasm', import.meta.url);
  compiled ??= new WebAssembly.Module(process.getBuiltinModule('node:fs').readFileSync(file));
  return compiled;
}

/** @param {WebAssembly.Module} [module] */
export function loadWasm(module = wasmModule()) {
  bindings.initSync({ module });
  return bindings;
}

/**
 * JSON that Rust can read: half of a surrogate pair becomes U+FFFD, as it does on its way to the disk.
 * @param {unknown} value
 */
export function toJson(value) {
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return JSON.stringify(value, (_, item) => (typeof item === 'string' ? item.toWellFormed() : item));
}

/**
 * Holds one object of the core, and makes it anew when the instance has been replaced.
 * @template {{ free(): void }} T
 */
export class Held {
  #make;
  /** @type {T | undefined} */
  #object;
  #madeIn = -1;

  /** @param {() => T} make */
  constructor(make) {
    this.#make = make;
  }

  /**
   * @template R
   * @param {(object: T) => R} action
   */
  use(action) {
    try {
      if (!this.#object || this.#madeIn !== generation) {
        this.#object = this.#make();
        this.#madeIn = generation;
      }
      return action(this.#object);
    } catch (error) {
      // Errors that the core returns are plain. Any other unwound it half way, with no destructors run.
      if (/** @type {Error} */ (error)?.constructor !== Error || this.#object) {
        bindings.__wbg_reset_state();
        generation += 1;
        this.#object = undefined;
      }
      throw error;
    }
  }

  free() {
    if (this.#madeIn === generation) this.#object?.free();
    this.#object = undefined;
  }
}
