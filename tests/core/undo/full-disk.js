// Runs with a small disk of its own at the home folder, which holds the store.

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { openSession } from './session.js';

const project = JSON.parse(process.argv[2]);
const [file, filler] = [`${project.workspace}/data`, `${project.home}/filler`];
const { guard, agent, attempt, undo } = await openSession(project);

function fill(spare) {
  const { bavail, bsize } = fs.statfsSync(project.home);
  fs.writeFileSync(filler, Buffer.alloc(Math.max(bavail * bsize - spare, 0)));
}

for (const spare of [0, 8192, 100_000]) {
  const original = randomBytes(200_000);
  fs.writeFileSync(file, original);
  // The disk fills up while the call runs, so that its result cannot be saved.
  const operation = await agent('echo new > data', () => {
    fs.writeFileSync(file, randomBytes(200_000));
    fill(spare);
  });
  const { verdict } = await attempt('rm data', () => assert.fail('it ran'));
  assert.match(verdict.reason, /The disk is full/);
  await assert.rejects(guard.undo({ operation }), /The disk is full/);

  fs.rmSync(filler);
  await undo({ operation });
  assert.ok(fs.readFileSync(file).equals(original));
}

// Now it is git that runs out of room: as it imports a spool that was touched, and as it writes a file out again.
const other = randomBytes(200_000);
fs.writeFileSync(file, other);
const removal = await agent('rm data');
fs.utimesSync(`${(await guard.status()).store.dir}/spool`, 0, 0);
for (const _ of ['import', 'fetch']) {
  fill(50_000);
  await assert.rejects(guard.undo({ operation: removal }), /The disk is full/);
  fs.rmSync(filler);
  await guard.log();
}
await undo({ operation: removal });
assert.ok(fs.readFileSync(file).equals(other));
await guard.close();
