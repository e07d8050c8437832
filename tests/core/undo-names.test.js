import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openScene, terminal } from '../support/scene.js';
import { describeTree } from './undo/exact.js';

const takesAnyBytes = process.platform === 'linux';

/** Each as bash spells it, and as the guard shows it. */
const NAMES = [
  ["'two  words '", 'two  words '],
  ["$'line\\nbreak'", 'line\\nbreak'],
  ['-rf', '-rf'],
  ["'100%20'", '100%20'],
  ...(takesAnyBytes ? [["$'caf\\xe9'", 'caf\\xe9']] : []),
];

const stateOf = ({ workspace }) =>
  Object.entries(describeTree(workspace)).filter(([key]) => !key.includes('.tm-guard'));

for (const [spelt, shown] of NAMES) {
  test(`the name ${spelt} is saved, shown and restored`, async (t) => {
    const scene = openScene(t);
    await scene.bash(`mkdir ./${spelt} && echo old > ./${spelt}/${spelt}`);
    await scene.endTurn();
    const before = stateOf(scene);
    await scene.bash(`echo new > ./${spelt}/${spelt}`);
    const path = `${shown}/${shown}`;

    assert.ok((await scene.endTurn()).includes(`- modified \`${path}\``));
    assert.ok((await terminal(scene, ['log'])).stdout.includes(`modified ${path}\n`));
    assert.ok((await terminal(scene, ['diff'])).stdout.includes(`+++ b/${path}\n@@ -1 +1 @@\n-old\n+new\n`));
    assert.ok((await terminal(scene, ['undo'])).stdout.includes(`restored  ${path}\n`));
    assert.deepEqual(stateOf(scene), before);

    await scene.bash(`rm -r -- ${spelt}`);
    const [folder] = (await scene.guard.log()).operations.at(-1).changes;
    assert.equal((await terminal(scene, ['undo', `--path=${folder.path}`])).exitCode, 0);
    assert.deepEqual(stateOf(scene), before);
  });
}

test('a write through a link whose name is not UTF-8 comes back', { skip: !takesAnyBytes }, async (t) => {
  const scene = openScene(t, { files: { 'dir/': '', target: 'old\n' }, home: { outside: 'old\n' } });
  const links = ['ln -s ../target', 'ln target', 'ln -s ../../home/outside'];
  for (const link of links) {
    await scene.bash(`${link} $'dir/caf\\xe9'`);
    await scene.bash("echo new >> $'dir/caf\\xe9'");
    assert.deepEqual(['target', '../home/outside'].map(scene.read).sort(), ['old\n', 'old\nnew\n'], link);
    await scene.guard.undo();
    assert.deepEqual(['target', '../home/outside'].map(scene.read), ['old\n', 'old\n'], link);
    await scene.guard.undo();
  }
});
