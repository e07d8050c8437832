// Tightens the host's sandbox around each command. The core says how; this hooks the host and carries the answers.

import { AsyncLocalStorage } from 'node:async_hooks';
import { mkdirSync } from 'node:fs';
import { enclosureOf } from './enclosure.js';
import { withNote } from './note.js';
import { selfTest } from './self-test.js';

/** @import { Confine, Confined, Guard, Policy, Prepared, Report, Status, Tightened } from './types.js' */

/**
 * One self-test. It stands as long as the host's sandbox and the holder are those that it tested.
 * @typedef {{ done: Promise<void>, confine?: Confine, losses: number, report?: Report, statuses: Map<string, Status> }} Test
 */

/**
 * A call whose tool is running, and the sandbox that was got ready for its command.
 * @typedef {{ guard: Guard, prepared: Prepared, ready?: { instead: string, runner: string[] } }} Running
 */

const NO_SANDBOX = { problem: 'DSH has no sandbox in this profile' };
const PERSISTENT = { persistent: true };
const UNTESTED = { problem: 'the self-test has not finished' };

export class Confinement {
  #ctx;
  /** @type {Confine | undefined} The host's own method. */
  #confine;
  /** @type {WeakMap<Guard, Test>} */
  #tests = new WeakMap();
  /** @type {AsyncLocalStorage<Running>} The host's hook names no call. */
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
   * What the host confines the shells of `session` to.
   * @param {unknown} session
   * @returns {Policy | undefined}
   */
  policyOf(session) {
    // A profile can have a sandbox and yet a shell that never uses it.
    const shell = this.#ctx.get('shell');
    return shell && shell.sandboxMode === undefined ? undefined : this.#ctx.get('sandboxPolicy')?.resolve({ session });
  }

  /**
   * Runs a tool so that the commands it starts get the call's profile.
   * @template Result
   * @param {Guard} guard
   * @param {Prepared} prepared
   * @param {() => Promise<Result>} tool
   * @param {Policy} [policy] That of the shell which the tool is known to start.
   */
  async run(guard, prepared, tool, policy) {
    /** @type {Running} */
    const call = { guard, prepared, ready: policy && (await this.#getReady(guard, prepared, policy)) };
    // The context lives on in whatever the tool has started, but what the call was granted must not.
    const result = await this.#calls.run(call, tool).finally(() => {
      call.prepared = {};
      call.ready = undefined;
    });
    const { inUse, withheld } = enclosureOf(guard.workspace);
    if (!inUse) return result;
    const report = this.#tests.get(guard)?.report;
    return withNote(result, prepared, ({ needs, ...ending }) =>
      guard.sandbox({ ask: 'note', report, withheld, needs, mode: policy?.mode, ending }),
    );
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
      /** @param {Confined} confined */
      const tighten = (confined) => {
        const runner = this.#runner(call ?? { guard, prepared: {} }, { argv, policy, confined });
        return { ...confined, argv: [...runner, ...argv] };
      };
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
   * @param {Running} call
   * @param {{ argv: string[], policy: Policy, confined: Confined }} command
   */
  #runner(call, { argv, policy, confined }) {
    const { guard, prepared, ready } = call;
    call.ready = undefined;
    enclosureOf(guard.workspace).inUse = true;
    const hostRunner = confined.argv.slice(0, -argv.length);
    // A shell that stays open goes on to run commands of which this call knows nothing.
    if (argv[1] !== '-c') return this.#tighten(guard, { ...prepared, needs: PERSISTENT }, hostRunner, policy).runner;
    if (ready?.instead === describe(hostRunner, policy)) return ready.runner;
    return this.#tighten(guard, prepared, hostRunner, policy).runner;
  }

  /**
   * The host's hook cannot wait for a view to be built. Whatever fails here fails again there, and is reported.
   * @param {Guard} guard
   * @param {Prepared} prepared
   * @param {Policy} policy
   * @returns {Promise<Running['ready']>}
   */
  async #getReady(guard, prepared, policy) {
    try {
      if (!this.#confine || policy.mode === 'danger-full-access') return undefined;
      const hostRunner = (await this.#confine(['true'], policy)).argv.slice(0, -1);
      const runner = await enclosureOf(guard.workspace).runner(this.#tighten(guard, prepared, hostRunner, policy));
      return { instead: describe(hostRunner, policy), runner };
    } catch {
      return undefined;
    }
  }

  /**
   * @param {Guard} guard
   * @param {Prepared} prepared
   * @param {string[]} runner The host's.
   * @param {Policy} policy
   */
  #tighten(guard, { needs, hiddenFiles, unsaved, disposable }, runner, { mode }) {
    const enclosure = enclosureOf(guard.workspace);
    enclosure.noteCleared(needs?.cleared ?? []);
    const [report, session] = [this.#tests.get(guard)?.report, enclosure.session()];
    const scan = { hiddenFiles, unsaved, disposable };
    /** @type {Tightened} */
    const tightened = guard.sandbox({ ask: 'tighten', runner, mode, report, session, needs, scan });
    for (const dir of tightened.create) mkdirSync(dir, { recursive: true, mode: 0o700 });
    enclosure.withheld = tightened.withheld ?? enclosure.withheld;
    return tightened;
  }

  /**
   * @param {Guard} guard
   * @param {unknown} session
   * @returns {Status}
   */
  #status(guard, session) {
    const test = this.#tests.get(guard);
    const mode = this.policyOf(session)?.mode ?? '';
    const report = test?.confine === this.#confine ? test?.report : undefined;
    const known = report && test?.statuses.get(mode);
    if (known) return known;
    const { survey } = enclosureOf(guard.workspace);
    const status = guard.sandbox({ ask: 'status', report: report ?? UNTESTED, mode, session: { survey } });
    if (report) test?.statuses.set(mode, status);
    return status;
  }
}

/**
 * @param {string[]} runner
 * @param {Policy} policy
 */
const describe = (runner, { mode }) => [mode, ...runner].join('\0');
