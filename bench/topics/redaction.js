// `redact` from JavaScript string to JavaScript string, in a workspace with known values, beside secretlint.

import fs from 'node:fs';
import path from 'node:path';
import { Guard } from '../../host-glue/core/guard.js';
import { loadWasm, wasmModule } from '../../host-glue/core/wasm.js';
import { checkout } from '../../tests/support/cache.js';
import { createProject } from '../../tests/support/project.js';
import { githubToken, randomText } from '../../tests/support/secrets.js';
import { loadSecretlint } from '../peers/secretlint.js';
import { median, race } from '../shared/timing.js';

const SMALL = 16 * 1024;
const LARGE = 8 * 1024 * 1024;
/** Each keeps one rule starting over and over. */
const HOSTILE = ['sk-', 'eyJa-', 'key=', 'a://b:', 'curl ', 'Cookie:a=', '"kty"', '-----END PRIVATE KEY-----', 'A'];

/** @type {import('../shared/row.js').Topic} */
export default async function* () {
  const env = `DB_PASSWORD=${randomText('password', 12)}\nAPI_KEY=${randomText('key', 40)}\n`;
  const { workspace, home } = createProject({ files: { '.env': env, 'src/index.js': '' } });
  const guard = new Guard({ workspace, home });
  const secretlint = await loadSecretlint();
  const source = installedSource(LARGE);
  const withTokens = (/** @type {Buffer} */ bytes) => `${bytes}`.replace(/(?:.*\n){200}/g, `$&${githubToken('a')}\n`);
  const pieces = Array.from({ length: LARGE / SMALL }, (_, at) => source.subarray(at * SMALL, (at + 1) * SMALL));

  // This comes first, because wasm memory that has once grown is used again unseen.
  const huge = Buffer.alloc(4 * LARGE, withTokens(source)).toString();
  const { memory } = loadWasm().initSync({ module: wasmModule() });
  const before = memory.buffer.byteLength;
  const grown = () => ({ ours: (memory.buffer.byteLength - before) / (4 * LARGE), unit: 'times', max: 4 });
  guard.redact(huge);
  yield { measure: 'wasm memory to redact 32 MB, against its size', ...grown() };
  const value = { kind: 'foreground', stdout: { text: huge }, stderr: { text: '' } };
  await guard.filterResult({ tool: 'bash', arguments: { command: 'cat all.txt' } }, { isError: false, value });
  yield { measure: 'wasm memory to filter it as a tool result', ...grown() };

  for (const [measure, texts, rounds] of /** @type {[string, string[], number][]} */ ([
    ['16 KB of source', pieces.map(String), 1024],
    ['16 KB with a token every 200 lines', pieces.map(withTokens), 1024],
    ['8 MB of source', [String(source)], 9],
    ['8 MB with a token every 200 lines', [withTokens(source)], 9],
  ])) {
    const text = (/** @type {number} */ round) => texts[round % texts.length];
    const { ours, peer } = await race(
      { ours: (round) => guard.redact(text(round)), peer: (round) => secretlint(text(round)) },
      { rounds, warmUp: Math.ceil(rounds / 4) },
    );
    const secretlintTime = { name: 'secretlint', value: median(peer) };
    yield { measure: `redact ${measure}, median`, ours: median(ours), unit: 'ms', peer: secretlintTime, maxRatio: 0.2 };
  }

  let worst = 0;
  for (const piece of HOSTILE) {
    const [short, long] = [200_000, 2_000_000].map((length) => piece.repeat(length / piece.length));
    const tenShort = cpuTime(() => Array.from({ length: 10 }, () => guard.redact(short)));
    worst = Math.max(worst, (10 * cpuTime(() => guard.redact(long))) / tenShort);
  }
  yield { measure: 'one line of repeated prefixes, ten times as long, worst', ours: worst, unit: 'times', max: 20 };
  await guard.close();
}

/**
 * The least of three runs. On the clock, a busy machine would charge a long run for being interrupted.
 * @param {() => unknown} work
 */
function cpuTime(work) {
  const run = () => {
    const started = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(started);
    return user + system;
  };
  return Math.min(run(), run(), run());
}

/**
 * The scripts, declarations and documents of this checkout's development dependencies.
 * @param {number} size
 */
function installedSource(size) {
  const root = path.join(checkout, 'node_modules');
  const names = fs
    .readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.([jt]s|md)$/.test(name));
  const files = names.map((name) => path.join(root, name)).filter((file) => fs.statSync(file).isFile());
  // The starts only, so that no one large bundle makes up the sample.
  const text = Buffer.concat(files.sort().map((file) => fs.readFileSync(file).subarray(0, 128 * 1024)));
  return Buffer.alloc(size, text);
}
