import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { checkout } from './cache.js';

/** Serves the playground on loopback, and starts the Chromium that is on PATH. */
export async function startPlayground() {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  const server = spawn(process.execPath, ['playground/serve.js', '0'], {
    cwd: checkout,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const url = String(await once(server.stdout, 'data'))
    .replace(/^.* /, '')
    .trim();
  const stop = async () => {
    server.kill();
    await browser.close();
  };
  return { browser, url, stop };
}
