// Runs as an ordinary user, whom modes bind.

import assert from 'node:assert/strict';
import { describeTree } from './exact.js';
import { openSession } from './session.js';

const project = JSON.parse(process.argv[2]);
const { guard, agent, attempt, person, undo } = await openSession(project);
await person(`mkdir -p frozen/v1 closed open; echo a > frozen/v1/a; echo b > closed/b; echo c > open/c; echo d > sealed
  echo e > plain; chmod 444 frozen/v1/a; chmod 555 frozen/v1 frozen; chmod 0 closed sealed`);
const before = describeTree(project.workspace);

for (const command of ['rm -f sealed', 'chmod -R u+rwx closed && rm -r closed']) {
  assert.match((await attempt(command, () => assert.fail('it ran'))).verdict.reason, /cannot be read/);
}

for (const script of [
  'chmod -R u+w frozen && rm -r frozen',
  'chmod u+w frozen/v1 && echo new > frozen/v1/new && chmod u-w frozen/v1',
  'chmod 0 open plain',
  'chmod 700 closed',
  'echo new > open/c && chmod 400 open',
  'rm open/c && chmod 0 open',
  'mkdir -p made/deep && touch made/deep/a && chmod 0 made/deep made',
  'mkdir -p made/deep && touch made/deep/a && chmod 555 made/deep made',
]) {
  await agent('node script.js', () => person(script));
  await undo();
  assert.deepEqual(describeTree(project.workspace), before, script);
}
assert.equal(await person('chmod 700 closed; cat closed/b'), 'b\n');

await agent('node script.js', () => person('rm -f sealed'));
const { ok, failed } = await guard.undo();
assert.deepEqual([ok, failed.map((problem) => problem.path)], [false, ['sealed']]);
await guard.close();
