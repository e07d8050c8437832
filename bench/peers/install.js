import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { cached, writeJson } from '../../tests/support/cache.js';
import { mustRun } from '../../tests/support/process.js';

const PEERS = {
  gemini: { '@google/gemini-cli-core': '0.61.0' },
  'cc-safety-net': { 'cc-safety-net': '2.4.5' },
  secretlint: { '@secretlint/core': '13.1.0', '@secretlint/secretlint-rule-preset-recommend': '13.1.0' },
};

/**
 * The URL of a file below a peer's `node_modules`. Peers are installed into the cache on first use, so that they are
 * no dependency of this package.
 * @param {keyof typeof PEERS} peer
 * @param {string} file
 */
export async function peerUrl(peer, file) {
  const dependencies = PEERS[peer];
  const installation = await cached(`peers/${peer}-${Object.values(dependencies)[0]}`, async (dir) => {
    writeJson(path.join(dir, 'package.json'), { private: true, dependencies });
    await mustRun('npm', ['install', '--ignore-scripts'], { cwd: dir });
  });
  return pathToFileURL(path.join(installation, 'node_modules', file)).href;
}
