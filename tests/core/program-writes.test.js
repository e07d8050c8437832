// Holds the program table to the real programs: a write that it puts under the wrong name is not saved, and stays.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { createProject } from '../support/project.js';
import { describeTree, differences } from './undo/exact.js';
import { sessionFor } from './undo/session.js';

const SETUP = `
  mkdir -p src/deep empty/inner out
  printf 'b\\na\\na\\n' > a.txt
  for file in b.txt src/c.txt src/deep/d.txt out/a.txt; do echo "a line of $file" > $file; done
  ln -s src current
  tar czf src.tgz src && gzip -c a.txt > log.gz
  printf -- '--- a.txt\\n+++ a.txt\\n@@ -1,3 +1,3 @@\\n-b\\n+c\\n a\\n a\\n' > fix.diff
`;

const EVERYWHERE = [
  'cp a.txt b.txt src',
  'cp -R src out',
  'cp -R src/. out',
  'cp src/c.txt current/deep/d.txt',
  'mv a.txt out',
  'mv src out/moved',
  'ln -s ../a.txt src',
  'ln -sfn out current',
  'ln -f src/c.txt b.txt',
  'install -m 700 a.txt out',
  'install -d new/bin',
  'rmdir -p empty/inner',
  'chmod -w a.txt',
  'chmod -R go-r src',
  'dd if=fix.diff of=b.txt',
  'sed -i.bak s/a/z/ a.txt src/c.txt',
  'sed -n "w copy.txt" a.txt',
  'sort -uob.txt a.txt',
  'uniq a.txt b.txt',
  'split -l 1 a.txt',
  'split -l 1 a.txt out/part.',
  'csplit -s a.txt 2',
  'patch -b a.txt fix.diff',
  'patch -p0 -i fix.diff',
  'gzip a.txt',
  'gzip -S .z a.txt',
  'gzip -r src',
  'gunzip log.gz src.tgz',
  'tar xzf src.tgz -C out',
  'tar -C src -cf deep.tar deep',
  'zip -qr bundle src',
  'ar -rc lib.a a.txt',
  'mktemp out/run.XXXXXX',
  'find src -name "*.txt" -delete',
  'find src -type f -exec gzip {} +',
  'find src -name d.txt -execdir cp {} e.txt \\;',
  'find src -name c.txt | xargs -I% mv % %.old',
];

const GNU = [
  'cp -t out a.txt b.txt',
  'cp -rT src out',
  'cp --backup=numbered a.txt out',
  'cp --parents src/deep/d.txt out',
  'mv -S .old b.txt a.txt',
  'ln -sb a.txt b.txt',
  'install -b a.txt out',
  'install -D a.txt new/bin/a',
  'sed --in-place=.old s/a/z/ a.txt',
  'sed -i"old-*" s/a/z/ a.txt',
  'sed -i --follow-symlinks s/a/z/ current/c.txt',
  'truncate -s 1 a.txt new.txt',
  'shred -u a.txt',
  'tar cf src.tar --remove-files src',
];

const isInstalled = (command) => spawnSync('which', [command.split(' ')[0]]).status === 0;

test('undo takes back all that the real programs write', async (t) => {
  const project = createProject();
  const { person, agent, undo } = await sessionFor(t, project);
  await person(SETUP);
  for (const command of [...EVERYWHERE, ...(process.platform === 'linux' ? GNU : [])]) {
    await t.test(command, { skip: !isInstalled(command) }, async () => {
      const before = describeTree(project.workspace);
      const operation = await agent(command);
      assert.notDeepEqual(describeTree(project.workspace), before);
      await undo({ operation });
      assert.deepEqual(differences(before, describeTree(project.workspace)), []);
    });
  }
});
