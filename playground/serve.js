// Serves the playground on loopback, on the port given or else a free one.

import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { siteFiles } from './site.js';

/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.wasm': 'application/wasm' };

const files = siteFiles();
const server = http.createServer((request, response) => {
  const file = files.get(request.url?.split('?')[0].slice(1) || 'index.html');
  if (!file) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': TYPES[path.extname(file)] ?? 'text/plain' }).end(fs.readFileSync(file));
});
server.on('error', (error) => {
  console.error(`The playground could not start: ${error.message}`);
  process.exitCode = 1;
});
server.listen(Number(process.argv[2] ?? process.env.PORT ?? 0), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`The playground is at http://127.0.0.1:${port}/`);
});
