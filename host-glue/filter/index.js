// Carries text, tool results and messages through the core's filter.

import { toJson } from '../core/wasm.js';
import { putBytes, putText } from './input.js';
import { KnownValues } from './known-values.js';

/**
 * @import { Guard as Core } from '../../pkg/undo_guard.js'
 * @import { Call } from '../core/types.js'
 * @typedef {{ isError?: boolean, value?: any, content?: unknown[], error?: { message: string } }} Result
 */

export class Filter {
  #held;
  #known;
  /** @type {import('./spills.js').JobSpills | undefined} */
  #jobSpills;

  /**
   * @param {{ use<R>(action: (core: Core) => R): R }} held
   * @param {Record<string, string | undefined>} [env] Its credentials are masked, also once they change.
   */
  constructor(held, env = globalThis.process?.env ?? {}) {
    this.#held = held;
    this.#known = new KnownValues(env);
  }

  /**
   * @param {string} text
   * @returns {{ text: string, findings: { kind: string }[] }}
   */
  redact(text) {
    if (typeof text !== 'string') throw new TypeError(`redact takes a string, not ${typeof text}`);
    return this.#held.use((core) => {
      this.#known.refreshUnlessFlooded(core);
      const length = putText(core, text);
      if (length === undefined) return { text: core.tooLong(), findings: [{ kind: 'too-long' }] };
      const found = core.findSecrets(length);
      return found === undefined ? { text, findings: [] } : withMasks(text, JSON.parse(found));
    });
  }

  /**
   * Returns the same result if nothing had to change. One that cannot be filtered is withheld.
   * @param {Call} call
   * @param {Result} result
   * @returns {Promise<{ result: Result, notice?: string }>}
   */
  async filterResult(call, result) {
    try {
      this.#held.use((core) => this.#known.refresh(core));
      const shell = call.persistent ? (call.persistent.state ?? {}) : undefined;
      const request = toJson({ tool: call.tool, arguments: call.arguments, shell });
      const session = call.session ?? '';
      const unspilled = await this.#filterSpills(call, result, this.#sifter(request, session));
      const filtered = this.#filterJson(unspilled, (core, length) => core.filterResult(request, session, length));
      if (filtered === result) return { result };
      return { result: filtered, notice: this.#held.use((core) => core.maskNotice()) };
    } catch (error) {
      const text = withheld(error);
      return { result: { isError: true, error: { message: text }, content: [{ type: 'text', text }] } };
    }
  }

  /**
   * @template {object} Message
   * @param {Message[]} messages
   * @returns {Message[]}
   */
  filterMessages(messages) {
    return messages.map((message, index) => {
      try {
        if (index === 0) this.#held.use((core) => this.#known.refresh(core));
        return this.#filterJson(message, (core, length) => core.filterMessage(length));
      } catch (error) {
        return { ...message, content: [{ type: 'text', text: withheld(error) }] };
      }
    });
  }

  /** @param {string[]} paths Hidden files and folders that a checkpoint's scan has seen. */
  watch(paths) {
    this.#held.use((core) => {
      for (const path of paths) core.watchHidden(path);
    });
  }

  async close() {
    await this.#jobSpills?.close(this.#sifter('{}', ''));
  }

  /**
   * @template T
   * @param {T} value
   * @param {(core: Core, length: number) => string | undefined} filter
   * @returns {T}
   */
  #filterJson(value, filter) {
    const json = toJson(value);
    const filtered = this.#filterInput((core) => putText(core, json), filter);
    return filtered === undefined ? value : JSON.parse(filtered);
  }

  /**
   * @param {(core: Core) => number | undefined} put
   * @param {(core: Core, length: number) => string | undefined} filter
   */
  #filterInput(put, filter) {
    const length = this.#held.use(put);
    if (length === undefined) throw new TooLong(this.#held.use((core) => core.tooLong()));
    return this.#held.use((core) => filter(core, length));
  }

  /**
   * @param {string} request
   * @param {string} session
   * @returns {import('./spills.js').Sift}
   */
  #sifter(request, session) {
    return (raw) =>
      this.#filterInput(
        (core) => putBytes(core, raw),
        (core, length) => core.filterSpill(request, session, length),
      );
  }

  /**
   * @param {Call} call
   * @param {Result} result
   * @param {import('./spills.js').Sift} sift
   */
  async #filterSpills({ tool, session }, result, sift) {
    if (!['bash', 'pwsh', 'job_output'].includes(tool)) return result;
    const { filterStream, JobSpills } = await import('./spills.js');
    this.#jobSpills ??= new JobSpills();
    let { value } = result;
    if (typeof value?.text === 'string') await this.#jobSpills.filter(`${session} ${value.job?.id}`, value, sift);
    for (const name of ['stdout', 'stderr']) {
      const stream = value?.[name] && (await filterStream(value[name], sift));
      if (stream !== value?.[name]) value = { ...value, [name]: stream };
    }
    return value === result.value ? result : { ...result, value, content: [] };
  }
}

class TooLong extends Error {}

/**
 * Another error's message may quote what was being filtered, so only its name is given.
 * @param {unknown} error
 */
function withheld(error) {
  if (error instanceof TooLong) return error.message;
  const cause = error instanceof Error ? error.name : 'unknown error';
  return `Withheld by undo-guard: this could not be checked for secrets (${cause}). Whatever produced it has run.`;
}

/**
 * @param {string} text
 * @param {[start: number, end: number, mask: string, kind: string][]} found
 */
function withMasks(text, found) {
  let masked = '';
  let copied = 0;
  const findings = [];
  for (const [start, end, mask, kind] of found) {
    masked += text.slice(copied, start) + mask;
    copied = end;
    if (kind) findings.push({ kind });
  }
  return { text: masked + text.slice(copied), findings };
}
