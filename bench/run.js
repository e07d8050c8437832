// Usage: npm run bench [-- TOPIC [ARGUMENT...]]
//
// A topic is a file in topics/ whose default export is an async generator of rows. Each runs in a process of its own,
// so that none inherits another's heap or compiled code.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { formatRow } from './shared/row.js';

const topicsDir = path.join(import.meta.dirname, 'topics');
const topics = fs.readdirSync(topicsDir).flatMap((file) => (file.endsWith('.js') ? [path.basename(file, '.js')] : []));
const [chosen, ...args] = process.argv.slice(2);

if (chosen === undefined) {
  console.log(`${os.availableParallelism()} × ${os.cpus()[0].model}, ${os.type()}, Node ${process.versions.node}`);
  for (const topic of topics) {
    const { status } = spawnSync(process.execPath, ['--expose-gc', import.meta.filename, topic], { stdio: 'inherit' });
    if (status !== 0) process.exitCode = 1;
  }
} else if (topics.includes(chosen)) {
  console.log(`\n${chosen}`);
  const { default: measure } = await import(`./topics/${chosen}.js`);
  for await (const row of measure(args)) console.log(formatRow(row));
} else {
  console.error(`There is no topic "${chosen}". The topics are: ${topics.join(', ')}.`);
  process.exitCode = 2;
}
