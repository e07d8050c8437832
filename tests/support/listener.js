import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * An HTTP server on a free loopback port.
 * @param {http.RequestListener} handler
 */
export async function listen(handler) {
  const server = http.createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { server, close, port, url: `http://127.0.0.1:${port}` };
}

/** A listener that records every connection, whether or not it speaks HTTP. Denied commands are aimed at it. */
export async function startCanary() {
  /** @type {Map<unknown, { method?: string, url?: string, body?: string }>} */
  const bySocket = new Map();
  const canary = await listen(async (request, response) => {
    const body = await text(request).catch(() => '');
    bySocket.set(request.socket, { method: request.method, url: request.url, body });
    response.setHeader('connection', 'close');
    response.end('canary reached\n');
  });
  canary.server.on('connection', (socket) => bySocket.set(socket, {}));
  return { ...canary, hits: () => [...bySocket.values()] };
}
