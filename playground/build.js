// Writes the playground to a folder that any web server can host.

import fs from 'node:fs';
import path from 'node:path';
import { siteFiles } from './site.js';

const [dir] = process.argv.slice(2);
if (!dir) {
  console.error('Usage: node playground/build.js DIR');
  process.exit(2);
}
for (const [target, source] of siteFiles()) fs.cpSync(source, path.join(dir, target));
