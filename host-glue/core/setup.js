// What the core is told about where it runs.

import { toJson } from './wasm.js';

const path = process.getBuiltinModule('node:path');

const OPTIONS = ['workspace', 'home', 'config', 'env', 'platform', 'onProgress', 'confinement'];

/**
 * @param {string} name
 * @param {unknown} value
 */
function folder(name, value) {
  if (typeof value !== 'string' || value === '') throw new TypeError(`\`${name}\` must be the path of a folder`);
  return path.resolve(value);
}

/** @param {import('./types.js').Options} options */
export function setupOf(options) {
  // Passed over, a misspelt option would leave the wrong folder guarded.
  if (typeof options !== 'object' || options === null) throw new TypeError('the options must be an object');
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new TypeError(`there is no option \`${unknown}\`; settings go in \`config\``);
  const { workspace = process.cwd(), home, config, env = process.env, platform = process.platform } = options;
  if (platform !== 'linux' && platform !== 'darwin')
    throw new Error(`undo-guard runs on Linux and macOS, not ${platform}`);
  return toJson({
    workspace: folder('workspace', workspace),
    home: folder('home', home ?? process.getBuiltinModule('node:os').homedir()),
    config,
    env,
    platform,
  });
}
