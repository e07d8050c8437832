// Carries a call from verdict to checkpoint to record. The core decides at each step.

import { Filter } from '../filter/index.js';
import { nodeFiles } from './files.js';
import { KeeperLink } from './keeper-link.js';
import { setupOf } from './setup.js';
import { Held, loadWasm, toJson } from './wasm.js';

/** @import * as Api from './types.js' */

/** @implements {Api.Guard} */
export class Guard {
  #core;
  #keeper;
  #filter;
  #home;
  #confinement;

  /**
   * Throws if a setting is wrong.
   * @param {Api.Options} [options]
   */
  constructor(options = {}) {
    const wasm = loadWasm();
    const setup = setupOf(options);
    this.#core = new Held(() => new wasm.Guard(setup, nodeFiles));
    /** @type {{ workspace: string, home: string }} */
    const { workspace, home } = JSON.parse(this.#core.use((core) => core.folders()));
    this.workspace = workspace;
    this.#home = home;
    this.#keeper = new KeeperLink(setup, options.onProgress);
    this.#filter = new Filter(this.#core, options.env);
    this.#confinement = options.confinement;
  }

  /** @type {Api.Guard['decide']} */
  decide(call) {
    return this.#ask('decide', call);
  }

  /** @type {Api.Guard['explain']} */
  explain(call) {
    return this.#ask('explain', call);
  }

  /** @type {Api.Guard['redact']} */
  redact(text) {
    return this.#filter.redact(text);
  }

  /**
   * @template T
   * @param {Api.Call} call
   * @param {(running: Api.Running) => T | Promise<T>} body
   * @returns {Promise<Api.Outcome<T>>}
   */
  async run(call, body) {
    if (typeof body !== 'function') throw new TypeError('run() needs a function that carries the call out');
    /** @type {Api.Prepared} */
    const prepared = this.#ask('prepare', call);
    const { verdict, operation, survey } = await this.#begin(prepared);
    if (verdict.decision !== 'allow') return { verdict, operation };

    /** @type {string | undefined} */
    let failure;
    try {
      const result = await body({ ...survey, needs: prepared.needs, fail: (text) => (failure = text) });
      if (call.persistent) call.persistent.state = prepared.shell;
      return { verdict, operation, result };
    } catch (error) {
      failure = String(error);
      if (call.persistent) call.persistent.state = { lost: true };
      throw error;
    } finally {
      if (operation !== null || failure) {
        const finished = this.#keeper.post('finish', { operation, entry: prepared.entry, failure, at: Date.now() });
        if (!call.settleLater) await finished;
      }
    }
  }

  /** @type {Api.Guard['undo']} */
  undo(selection) {
    return this.#keeper.send('undo', selection);
  }

  /** @type {Api.Guard['redo']} */
  redo(options) {
    return this.#keeper.send('redo', options);
  }

  /** @type {Api.Guard['log']} */
  log(options) {
    return this.#keeper.send('log', options);
  }

  /** @type {Api.Guard['diff']} */
  diff(selection) {
    return this.#keeper.send('diff', selection);
  }

  /** @type {Api.Guard['status']} */
  async status() {
    return this.#keeper.send('status', await this.#nets());
  }

  async close() {
    await this.#filter.close();
    await this.#keeper.close();
    this.#core.free();
  }

  // The rest serves the plugin and the terminal.

  /**
   * Like `decide`, and records a denial, for a host that will not go on to `run`.
   * @param {Api.Call} call
   */
  admit(call) {
    const verdict = this.decide(call);
    if (verdict.decision === 'allow') return verdict;
    /** @type {Api.Prepared} */
    const prepared = this.#ask('prepare', call);
    if (prepared.verdict.decision === 'deny') this.#record(prepared);
    return prepared.verdict;
  }

  /**
   * Whether to answer an approval request for `call` in the person's place.
   * @param {Api.Call} call
   * @param {{ escalation?: string }} request The session's sandbox mode, if the running tool asks to leave it.
   * @returns {boolean}
   */
  autoApproves(call, { escalation }) {
    return this.#ask('autoApproves', call, { escalation });
  }

  /** @type {Filter['filterResult']} */
  filterResult(call, result) {
    return this.#filter.filterResult(call, result);
  }

  /** @type {Filter['filterMessages']} */
  filterMessages(messages) {
    return this.#filter.filterMessages(messages);
  }

  /** @param {object} request */
  sandbox(request) {
    const json = toJson(request);
    return JSON.parse(this.#core.use((core) => core.sandbox(json)));
  }

  prompt() {
    return this.#core.use((core) => core.prompt());
  }

  /** @returns {{ name: string, description: string, parameters: object }[]} */
  toolDefinitions() {
    return JSON.parse(this.#core.use((core) => core.toolDefinitions()));
  }

  async bootLine() {
    return (await this.#keeper.send('boot', await this.#nets())).line;
  }

  /** @param {string} session */
  async startSession(session) {
    await this.#keeper.send('startSession', { session });
  }

  /** @param {Api.Origin} turn */
  async endTurn(turn) {
    const { launcher } = await import('../terminal/launcher.js');
    return this.#keeper.send('endTurn', { ...turn, launcher: launcher(this.#home) });
  }

  /**
   * @param {string} name
   * @param {unknown} args
   * @param {Api.Origin} origin
   */
  async tool(name, args, origin) {
    return this.#keeper.send('tool', { name, arguments: args, ...origin, ...(await this.#nets(origin?.session)) });
  }

  /** @param {import('./history.js').Command} command */
  async command(command) {
    return this.#keeper.send('command', { ...command, ...(await this.#nets(command.session)) });
  }

  /**
   * If the core traps on a call, a fresh instance is asked to deny it.
   * @param {'decide' | 'explain' | 'prepare' | 'autoApproves'} method
   * @param {Api.Call} call
   * @param {object} [more]
   */
  #ask(method, call, more) {
    const { tool, arguments: args, persistent, session, turn, proven, approved } = call ?? {};
    /** @param {object} request */
    const ask = (request) => {
      const json = toJson(request);
      return JSON.parse(this.#core.use((core) => core[method](json)));
    };
    const [isSession, isTurn] = [
      typeof (session ?? '') === 'string',
      Number.isSafeInteger(turn ?? 0) && (turn ?? 0) >= 0,
    ];
    try {
      if (typeof tool !== 'string') throw new TypeError('a call needs the name of its `tool`, a string');
      if (!isSession || !isTurn) throw new TypeError('`session` must be a string, and `turn` a whole number');
      const shell = persistent && (persistent.state ?? {});
      return ask({ call: { tool, arguments: args, shell }, session, turn, proven, approved, ...more });
    } catch (error) {
      const origin = isSession && isTurn ? { session, turn } : {};
      return ask({ call: { tool: String(tool) }, ...origin, failure: String(error) });
    }
  }

  /**
   * Saves what the call may change. The Keeper can still refuse it.
   * @param {Api.Prepared} prepared
   * @returns {Promise<{ verdict: Api.Verdict, operation: number | null, survey?: Api.Survey }>}
   */
  async #begin(prepared) {
    const { verdict, entry, plan, line } = prepared;
    if (!plan) {
      this.#record(prepared);
      return { verdict, operation: null };
    }
    try {
      const {
        operation,
        refusal,
        line: final,
        ...survey
      } = await this.#keeper.send('begin', { entry, plan, at: Date.now() });
      if (line) console.error(final);
      this.#filter.watch(survey.hiddenFiles);
      return { verdict: refusal ? { ...verdict, ...refusal, decision: 'deny' } : verdict, operation, survey };
    } catch (error) {
      const call = { tool: entry.tool, session: entry.sessionId ?? undefined, turn: entry.turn };
      return this.#begin(this.#ask('prepare', call, { failure: String(error) }));
    }
  }

  /** @param {Api.Prepared} prepared */
  #record({ entry, line }) {
    if (line) console.error(line);
    this.#keeper.post('record', { entry, at: Date.now() });
  }

  /**
   * The Keeper knows the state of each safety net but the sandbox.
   * @param {string} [session]
   */
  async #nets(session) {
    return { confinement: await this.#confinement?.(session) };
  }
}
