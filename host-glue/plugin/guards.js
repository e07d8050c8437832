import { Confinement } from '../confine/index.js';
import { Guard } from '../core/guard.js';
import { attempt, progressLogger } from './log.js';

/** @import { Agent, Context } from './dsh.js' */

/** The guards of one set of settings: one for each workspace, since one process can serve several. */
export class Guards {
  #ctx;
  #config;
  /** @type {Map<string, { guard: Guard, announced: Promise<void> }>} */
  #byWorkspace = new Map();
  /** @type {Set<Promise<unknown>>} */
  #underWay = new Set();
  /** @type {Promise<unknown> | undefined} */
  #closed;

  /**
   * @param {Context} ctx
   * @param {import('../core/types.js').Options['config']} config
   */
  constructor(ctx, config) {
    this.#ctx = ctx;
    this.#config = config;
    this.confinement = new Confinement(ctx, (workspace) => this.#in(workspace).guard);

    // A reload must not wait for these guards, as tools are denied until it is over. An exit must, or records are lost.
    ctx.effect(() => () => void this.#close());
    ctx.root.effect(() => () => this.#close());
  }

  /**
   * The guard of an agent's workspace. With no agent, that of the folder where DSH was started.
   * @param {Agent} [agent]
   */
  of(agent) {
    return this.#in(agent?.session.header.cwd).guard;
  }

  /**
   * Starts the first capture. That can take long, so the boot line goes first.
   * @param {Agent} agent
   */
  async startSession({ session: { header } }) {
    const { guard, announced } = this.#in(header.cwd);
    await announced;
    if (!this.#closed) await guard.startSession(header.id);
  }

  /**
   * Keeps the guards open until `work` has ended.
   * @template T
   * @param {Promise<T>} work
   */
  keepOpen(work) {
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }

  #in(workspace = process.cwd()) {
    const known = this.#byWorkspace.get(workspace);
    if (known) return known;

    /** @type {Guard} */
    const guard = new Guard({
      workspace,
      config: this.#config,
      confinement: (id) => this.#confinementOf(guard, id),
      onProgress: progressLogger(),
    });
    const opened = { guard, announced: this.keepOpen(attempt('check the safety nets', () => this.#announce(guard))) };
    this.#byWorkspace.set(workspace, opened);
    return opened;
  }

  /**
   * @param {Guard} guard
   * @param {string} [sessionId]
   */
  async #confinementOf(guard, sessionId) {
    const session = sessionId ? this.#ctx.get('sessions')?.get(sessionId) : undefined;
    return { ...(await this.confinement.status(guard, session)), proven: this.confinement.proven(guard, session) };
  }

  /** @param {Guard} guard */
  async #announce(guard) {
    // The line tells of the sandbox, which may load after this plugin.
    await this.#ctx.get('loader')?.await();
    console.error(await guard.bootLine());
  }

  #close() {
    this.#closed ??= Promise.allSettled(this.#underWay).then(() =>
      Promise.all([...this.#byWorkspace.values()].map(({ guard }) => attempt('close', () => guard.close()))),
    );
    return this.#closed;
  }
}
