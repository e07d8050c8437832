// Tightens the host's sandbox around each command. The core says how; this hooks the host and carries the answers.

import { AsyncLocalStorage } from 'node:async_hooks';
import { mkdirSync } from 'node:fs';
import { enclosureOf } from './enclosure.js';
import { withNote } from './note.js';
import { selfTest } from './self-test.js';

/** @import { Confine, Confined, Guard, Policy, Prepared, Report, Status } from './types.js' */

/**
 * One self-test. It stands as long as the host's sandbox and the holder are those that it tested.
 * @typedef {{ done: Promise<void>, confine?: Confine, losses: number, report?: Report, statuses: Map<string, Status> }} Test
 */

const NO_SANDBOX = { problem: 'DSH has no sandbox in this profile' };
const UNTESTED = { problem: 'the self-test has not finished' };

export class Confinement {
  #ctx;
  /** @type {Confine | undefined} The host's own method. */
  #confine;
  /** @type {WeakMap<Guard, Test>} */
  #tests = new WeakMap();
  /** @type {AsyncLocalStorage<{ guard: Guard, prepared: Prepared }>} The host's hook names no call. */
  #calls = new AsyncLocalStorage();

  /**
   * @param {any} ctx The plugin's context.
   * @param {(workspace: string) => Guard | undefined} guardFor For commands that belong to no call.
   */
  constructor(ctx, guardFor) {
    this.#ctx = ctx;
    ctx.inject(['sandbox'], (/** @type {any} */ scope) => scope.effect(() => this.#hook(scope.sandbox, guardFor)));
  }

  /**
   * Resolves once it is known what holds for the commands of `guard`. It never rejects.
   * @param {Guard} guard
   */
  ready(guard) {
    const enclosure = enclosureOf(guard.workspace);
    const known = this.#tests.get(guard);
    if (known && known.confine === this.#confine && known.losses === enclosure.losses) return known.done;

    const confine = this.#confine;
    const outcome = confine ? selfTest(guard, enclosure, confine) : Promise.resolve(NO_SANDBOX);
    const done = outcome.then((report) => {
      test.report = report;
      test.statuses.clear();
    });
    /** @type {Test} */
    const test = { done, confine, losses: enclosure.losses, statuses: new Map() };
    this.#tests.set(guard, test);
    return done;
  }

  /**
   * What the gate may count on for a call in `session`.
   * @param {Guard} guard
   * @param {unknown} [session]
   */
  proven(guard, session) {
    return this.#status(guard, session).proven;
  }

  /**
   * @param {Guard} guard
   * @param {unknown} [session]
   */
  async status(guard, session) {
    await this.ready(guard);
    const { summary, details } = this.#status(guard, session);
    return { summary, details };
  }

  /**
   * Runs a tool so that the commands it starts get the call's profile.
   * @template Result
   * @param {Guard} guard
   * @param {Prepared} prepared
   * @param {() => Promise<Result>} tool
   */
  async run(guard, prepared, tool) {
    const call = { guard, prepared };
    // The context lives on in whatever the tool has started, but what the call was granted must not.
    const result = await this.#calls.run(call, tool).finally(() => {
      call.prepared = {};
    });
    if (!enclosureOf(guard.workspace).inUse) return result;
    const report = this.#tests.get(guard)?.report;
    return withNote(result, prepared, (ending) => guard.sandbox({ ask: 'note', report, ...ending }));
  }

  /**
   * @param {{ confine?: Confine }} sandbox
   * @param {(workspace: string) => Guard | undefined} guardFor
   */
  #hook(sandbox, guardFor) {
    const original = sandbox.confine;
    if (typeof original !== 'function') return () => {};
    const wasWrapped = Object.hasOwn(sandbox, 'confine');
    /** @type {Confine} */
    const confine = (...args) => original.apply(sandbox, args);
    this.#confine = confine;
    sandbox.confine = (argv, policy, signal) => {
      const answer = confine(argv, policy, signal);
      // Another plugin may have wrapped this method, and so go on calling it after a reload.
      if (this.#confine !== confine) return answer;
      const call = this.#calls.getStore();
      const guard = call?.guard ?? guardFor(policy.workspaceRoot);
      if (!guard) return answer;
      const prepared = call?.prepared ?? {};
      /** @param {Confined} confined */
      const tighten = (confined) => this.#tighten(guard, prepared, { argv, policy, confined });
      // In later releases of DSH the method is asynchronous.
      return 'then' in answer ? answer.then(tighten) : tighten(answer);
    };
    return () => {
      this.#confine = undefined;
      if (wasWrapped) sandbox.confine = original;
      else delete sandbox.confine;
    };
  }

  /**
   * @param {Guard} guard
   * @param {Prepared} prepared
   * @param {{ argv: string[], policy: Policy, confined: Confined }} command
   * @returns {Confined}
   */
  #tighten(guard, { needs, hiddenFiles, unsaved }, { argv, policy, confined }) {
    const enclosure = enclosureOf(guard.workspace);
    enclosure.inUse = true;
    const { runner, create } = guard.sandbox({
      ask: 'tighten',
      runner: confined.argv.slice(0, -argv.length),
      mode: policy.mode,
      report: this.#tests.get(guard)?.report,
      session: enclosure.session(),
      // A shell that stays open goes on to run commands of which this call knows nothing.
      needs: argv[1] === '-c' ? needs : undefined,
      scan: { hiddenFiles, unsaved },
    });
    for (const dir of create) mkdirSync(dir, { recursive: true, mode: 0o700 });
    return { ...confined, argv: [...runner, ...argv] };
  }

  /**
   * @param {Guard} guard
   * @param {unknown} session
   * @returns {Status}
   */
  #status(guard, session) {
    const test = this.#tests.get(guard);
    const mode = this.#mode(session);
    const report = test?.confine === this.#confine ? test?.report : undefined;
    const known = report && test?.statuses.get(mode);
    if (known) return known;
    const { survey } = enclosureOf(guard.workspace);
    const status = guard.sandbox({ ask: 'status', report: report ?? UNTESTED, mode, session: { survey } });
    if (report) test?.statuses.set(mode, status);
    return status;
  }

  /**
   * @param {unknown} session
   * @returns {string}
   */
  #mode(session) {
    // A profile can have a sandbox and yet a shell that never uses it.
    const shell = this.#ctx.get('shell');
    if (shell && shell.sandboxMode === undefined) return '';
    return this.#ctx.get('sandboxPolicy')?.resolve({ session }).mode ?? '';
  }
}
