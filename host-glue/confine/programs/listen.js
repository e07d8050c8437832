// Listens on the ports in its arguments, on both loopback addresses, and hands the sockets to its parent.

import { once } from 'node:events';
import net from 'node:net';

for (const port of process.argv.slice(2).map(Number)) {
  for (const address of ['127.0.0.1', '::1']) {
    const server = net.createServer().listen(port, address);
    try {
      await once(server, 'listening');
    } catch {
      continue; // There is no IPv6, or one of the agent's servers has the port.
    }
    await new Promise((sent) => process.send?.(port, server, sent));
    server.close();
  }
}
process.disconnect?.();
