// The same wasm core as the plugin's, over a file tree in memory.

import { Held, loadWasm, toJson } from '../../host-glue/core/wasm.js';
import { Filter } from '../../host-glue/filter/index.js';

/** @import { Call, Explanation, Redaction, Verdict } from '../../host-glue/core/types.js' */
/** @import { FileNode } from './state.js' */

const response = await fetch(new URL('../../pkg/undo_guard_bg.wasm', import.meta.url));
const wasm = loadWasm(await WebAssembly.compile(await response.arrayBuffer()));

export const WORKSPACE = '/ws';
export const HOME = '/home/user';

/**
 * @param {unknown} config
 * @returns {{ key: string, message: string }[]}
 */
export const checkSettings = (config) => JSON.parse(wasm.checkSettings(toJson(config ?? null)));

export class Engine {
  #core;

  /** @param {{ config: unknown, files: FileNode[], workspace?: string, home?: string }} setup */
  constructor({ config, files, workspace = WORKSPACE, home = HOME }) {
    /** @param {string} path */
    const absolute = (path) => (/^[/~]/.test(path) ? path.replace(/^~/, home) : `${workspace}/${path}`);
    const tree = files.map((file) => ({ ...file, path: absolute(file.path) }));
    const setup = toJson({ workspace, home, config });
    this.#core = new Held(() =>
      wasm.guardInMemory(setup, toJson([{ path: workspace, kind: 'folder', text: '' }, ...tree])),
    );
  }

  /**
   * @param {Call} call
   * @returns {Verdict}
   */
  decide(call) {
    return JSON.parse(this.#core.use((core) => core.decide(toJson({ call }))));
  }

  /**
   * @param {Call} call
   * @returns {Explanation}
   */
  explain(call) {
    return JSON.parse(this.#core.use((core) => core.explain(toJson({ call }))));
  }

  /**
   * @param {string} text
   * @returns {Redaction}
   */
  redact(text) {
    return new Filter(this.#core, {}).redact(text);
  }

  close() {
    this.#core.free();
  }
}
