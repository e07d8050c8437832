// Gathers the playground's static files. They keep the checkout's layout, so that imports need no bundler.

import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));

/** Each path in the site, and where in the checkout it comes from. */
const SOURCES = {
  'index.html': 'playground/index.html',
  'playground/style.css': 'playground/style.css',
  'playground/app': 'playground/app',
  'host-glue/core/wasm.js': 'host-glue/core/wasm.js',
  'host-glue/filter': 'host-glue/filter',
  pkg: 'pkg',
  yaml: 'node_modules/yaml/browser',
  'yaml/LICENSE': 'node_modules/yaml/LICENSE',
};

/** @returns {Map<string, string>} The file on disk for each path in the site. */
export function siteFiles() {
  const files = new Map();
  for (const [target, source] of Object.entries(SOURCES)) {
    const from = path.join(checkout, source);
    const names = fs.statSync(from).isDirectory() ? fs.readdirSync(from, { recursive: true, encoding: 'utf8' }) : [''];
    for (const name of names.filter((name) => name === '' || /\.(js|wasm)$/.test(name))) {
      files.set(path.join(target, name), path.join(from, name));
    }
  }
  return files;
}
