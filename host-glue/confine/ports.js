// Makes ports of this machine reachable from the private loopback. A short-lived process listens there and hands its
// sockets over; the host then passes each connection on.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { fileURLToPath } from 'node:url';

const LISTENER = fileURLToPath(new URL('./programs/listen.js', import.meta.url));

export class Ports {
  /** @type {Array<{ port: number, server: net.Server }>} */
  #open = [];

  /**
   * @param {number[]} ports Any others are closed.
   * @param {string[]} enter The words that put a command on the private loopback.
   */
  async set(ports, [program, ...args]) {
    this.close(ports);
    const missing = ports.filter((port) => !this.#open.some((open) => open.port === port));
    if (missing.length === 0) return;
    const child = spawn(program, [...args, process.execPath, LISTENER, ...missing.map(String)], {
      env: { PATH: process.env.PATH },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('message', (/** @type {number} */ port, /** @type {net.Server} */ handed) => {
      const server = Object.assign(handed, { allowHalfOpen: true });
      this.#open.push({ port, server: server.on('connection', (inner) => relay(inner, port)).unref() });
    });
    await once(child, 'close');
  }

  /** @param {number[]} [kept] */
  close(kept = []) {
    for (const { port, server } of this.#open) if (!kept.includes(port)) server.close();
    this.#open = this.#open.filter(({ port }) => kept.includes(port));
  }
}

/**
 * @param {net.Socket} inner
 * @param {number} port
 */
function relay(inner, port) {
  const outer = net.connect({ host: 'localhost', port, allowHalfOpen: true, autoSelectFamily: true });
  for (const [from, to] of [
    [inner, outer],
    [outer, inner],
  ]) {
    from.setNoDelay().unref();
    from.on('error', () => to.destroy()).pipe(to);
  }
}
