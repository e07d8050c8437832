// The time that a call waits for its checkpoint, beside a shadow git repository, and how the store scales.

import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { crc32 } from 'node:zlib';
import { createGuard } from 'dsh-undo-guard/core';
import { checkout } from '../../tests/support/cache.js';
import { createProject, throwawayDir } from '../../tests/support/project.js';
import { shadowGit } from '../peers/shadow-git.js';
import { median, time } from '../shared/timing.js';

/** @import { Project } from '../../tests/support/project.js' */
/** @import { Row } from '../shared/row.js' */

const ROUNDS = 21;
const EDITED = 'src/0/0/0.js';
const KNOWN = `echo edit >> ${EDITED}`;
const UNKNOWN = 'node test.js';

/** @param {number} count */
function sourceProject(count) {
  const project = createProject({ files: { '.gitignore': 'node_modules/\n.tm-guard/\n' } });
  for (let file = 0; file < count; file++) {
    const dir = `${project.workspace}/src/${Math.floor(file / 1000)}/${Math.floor(file / 25) % 40}`;
    if (file % 25 === 0) fs.mkdirSync(dir, { recursive: true });
    const lines = Array.from(
      { length: 10 + (file % 50) },
      (_, line) => `export const value${line} = ${file * line};\n`,
    );
    fs.writeFileSync(`${dir}/${file % 25}.js`, `// Module ${file}\n${lines.join('')}`);
  }
  return project;
}

/** @param {Project} project */
async function open({ workspace, home }) {
  const guard = await createGuard({ workspace, home, config: { verbose: false } });
  const edit = () => fs.appendFileSync(`${workspace}/${EDITED}`, 'edit\n');
  /**
   * How many milliseconds pass before the call may start.
   * @param {string} command
   * @param {() => unknown} body
   */
  const wait = async (command, body = edit) => {
    const asked = performance.now();
    const { verdict, result } = await guard.run({ tool: 'bash', arguments: { command } }, () => {
      const waited = performance.now() - asked;
      body();
      return waited;
    });
    if (result === undefined) throw new Error(verdict.reason);
    return result;
  };
  const undo = async () => {
    const outcome = await guard.undo({});
    if (!outcome.ok) throw new Error(JSON.stringify(outcome));
  };
  return { guard, wait, undo };
}

/**
 * The first checkpoint and the median of the later ones. The contenders take turns, and each sees one edited file.
 * @param {Project} project
 */
async function contest(project) {
  const { guard, wait } = await open(project);
  const first = await wait(UNKNOWN);
  const shadow = await shadowGit(project.workspace, throwawayDir());
  const shadowFirst = await time(shadow);
  const [known, unknown, whole, shadows] = /** @type {number[][]} */ ([[], [], [], []]);
  for (let round = 0; round < ROUNDS; round++) {
    known.push(await wait(KNOWN));
    whole.push(await time(async () => unknown.push(await wait(UNKNOWN))));
    shadows.push(await time(shadow));
  }
  await guard.close();
  const peer = (/** @type {number} */ value) => ({ name: 'shadow git', value });
  return {
    first: { ours: first, unit: 'ms', peer: peer(shadowFirst) },
    known: { ours: median(known), unit: 'ms', peer: peer(median(shadows)) },
    unknown: { ours: median(unknown), unit: 'ms', peer: peer(median(shadows)) },
    whole: { ours: median(whole), unit: 'ms', peer: peer(median(shadows)) },
  };
}

/** @returns {AsyncGenerator<Row>} */
async function* sources() {
  const { first, known, unknown, whole } = await contest(sourceProject(20_000));
  yield { measure: '20,000 files: the first checkpoint', ...first, maxRatio: 1 };
  yield { measure: '20,000 files: known targets', ...known, maxRatio: 0.1 };
  yield { measure: '20,000 files: unknown targets', ...unknown, maxRatio: 0.5 };
  yield { measure: '20,000 files: unknown targets, with the scan afterwards', ...whole };
}

/** @returns {AsyncGenerator<Row>} */
async function* large() {
  const sessions = [await open(sourceProject(20_000)), await open(sourceProject(200_000))];
  for (const { wait } of sessions) await wait(UNKNOWN);
  const waits = /** @type {number[][]} */ ([[], []]);
  for (let round = 0; round < 10 * ROUNDS; round++) {
    for (const [size, { wait }] of sessions.entries()) waits[size].push(await wait(KNOWN));
  }
  const peer = { name: '20,000 files', value: median(waits[0]) };
  yield { measure: '200,000 files: known targets', ours: median(waits[1]), unit: 'ms', peer, maxRatio: 1.1 };
  for (const { guard } of sessions) await guard.close();
}

/**
 * This project's own sources and dependencies. Shadow git ignores `node_modules`, and so could not restore it.
 * @returns {AsyncGenerator<Row>}
 */
async function* real() {
  const project = createProject({ files: { [EDITED]: '', '.gitignore': 'node_modules/\n.tm-guard/\n' } });
  const parts = ['src', 'host-glue', 'tests', 'docs', 'node_modules'].map((part) => `${checkout}/${part}`);
  execFileSync('cp', ['-R', ...parts, project.workspace]);
  const { first, known, unknown } = await contest(project);
  yield { measure: 'A project with node_modules: the first checkpoint', ...first };
  yield { measure: 'A project with node_modules: known targets', ...known };
  yield { measure: 'A project with node_modules: unknown targets', ...unknown };
  const { guard, wait, undo } = await open(project);
  await wait('rm -rf node_modules', () => fs.rmSync(`${project.workspace}/node_modules`, { recursive: true }));
  yield { measure: 'A project with node_modules: undoing its removal', ours: await time(undo), unit: 'ms' };
  await guard.close();
}

/** @returns {AsyncGenerator<Row>} */
async function* gigabyte() {
  const project = createProject();
  const file = `${project.workspace}/video.bin`;
  const megabyte = randomBytes(1 << 20);
  for (let written = 0; written < 1024; written++) fs.appendFileSync(file, megabyte);
  const { guard, wait, undo } = await open(project);
  const delays = monitorEventLoopDelay({ resolution: 1 });
  let memory = 0;
  const sampling = setInterval(() => {
    memory = Math.max(memory, process.memoryUsage.rss());
  }, 20);
  delays.enable();
  const saving = await wait('rm video.bin', () => fs.renameSync(file, `${project.root}/removed`));
  const restoring = await time(undo);
  delays.disable();
  clearInterval(sampling);
  await guard.close();
  execFileSync('cmp', [file, `${project.root}/removed`]);
  yield { measure: 'A 1 GB file: saving', ours: saving, unit: 'ms' };
  yield { measure: 'A 1 GB file: restoring', ours: restoring, unit: 'ms' };
  yield { measure: 'A 1 GB file: memory of the whole process', ours: memory / 2 ** 20, unit: 'MB', max: 200 };
  yield { measure: 'A 1 GB file: longest hold of the event loop', ours: delays.max / 1e6, unit: 'ms', max: 50 };
}

/**
 * The time to open a store whose journal has `count` more operations, to call once and to undo that.
 * @param {number} count
 */
async function withJournalOf(count) {
  const project = sourceProject(1);
  const first = await open(project);
  await first.wait(KNOWN);
  const journal = `${(await first.guard.status()).store?.dir}/journal`;
  await first.guard.close();
  const now = Date.now();
  const batches = Array.from({ length: count }, (_, earlier) => {
    const [id, path] = [earlier + 2, encodeURI(`${project.workspace}/made/${earlier}`)];
    const batch = `begin {"id":${id},"beganMs":${now},"lastSerial":${id - 1}}\ntarget ${id} ${path} entry
change ${id} ${id} ${path} absent dir 755\nend ${id} {"endedMs":${now}}\n`;
    return `${batch}= ${crc32(batch).toString(16).padStart(8, '0')}\n`;
  });
  fs.appendFileSync(journal, batches.join(''));
  const { guard, wait, undo } = await open(project);
  const elapsed = await time(() => wait(KNOWN).then(undo));
  await guard.close();
  return elapsed;
}

/** @returns {AsyncGenerator<Row>} */
async function* journal() {
  const peer = { name: '10,000', value: await withJournalOf(10_000) };
  const ours = await withJournalOf(100_000);
  yield { measure: 'A journal of 100,000 operations: open, call and undo', ours, unit: 'ms', peer, maxRatio: 10 };
}

/** The first measures memory, so it runs before the others have used any. */
const PARTS = { gigabyte, sources, large, real, journal };

/** @type {import('../shared/row.js').Topic} */
export default async function* (args) {
  for (const [name, part] of Object.entries(PARTS)) {
    if (args.length === 0 || args.includes(name)) yield* part();
  }
}
