import fs from 'node:fs';
import path from 'node:path';
import { cached, writeJson } from '../cache.js';
import { mustRun } from '../process.js';

export const DSH_VERSION = process.env.DSH_VERSION || '0.1.0-rc.8';

// DSH asks for its framework with caret ranges, but boots only with the releases that it was published beside.
/** @type {Record<string, Record<string, string>>} */
const FRAMEWORKS = {
  '0.1.0-rc.8': {
    '@deepseek-ai/cordis': '4.0.1',
    '@deepseek-ai/cordis-plugin-group': '1.0.1',
    '@deepseek-ai/cordis-plugin-hmr': '1.0.16',
    '@deepseek-ai/cordis-plugin-include': '1.0.6',
    '@deepseek-ai/cordis-plugin-loader': '1.0.2',
    '@deepseek-ai/cordis-plugin-timer': '1.1.3',
    '@deepseek-ai/cosmokit': '1.8.2',
    '@deepseek-ai/schemastery': '3.18.1',
  },
};

// DSH's own packages use caret ranges too.
const PNPM_HOOK = `exports.hooks = {
  readPackage(manifest) {
    for (const ranges of [manifest.dependencies, manifest.peerDependencies]) {
      for (const name in ranges) if (name.startsWith('@deepseek-ai/dsh-')) ranges[name] = '${DSH_VERSION}';
    }
    return manifest;
  },
};
`;

/** The entry script of that DSH, installed on first use. `DSH_BIN` names that of another installation. */
export async function dshBin() {
  if (Number.parseInt(process.versions.node, 10) < 22) throw new Error('DSH needs Node 22 or later');
  if (process.env.DSH_BIN) return path.resolve(process.env.DSH_BIN);
  const installation = await cached(`dsh-${DSH_VERSION}`, async (dir) => {
    writeJson(path.join(dir, 'package.json'), { private: true, dependencies: { '@deepseek-ai/dsh': DSH_VERSION } });
    const overrides = FRAMEWORKS[DSH_VERSION];
    writeJson(path.join(dir, 'pnpm-workspace.yaml'), { packages: ['.'], nodeLinker: 'hoisted', overrides });
    fs.writeFileSync(path.join(dir, '.pnpmfile.cjs'), PNPM_HOOK);
    await mustRun('pnpm', ['install', '--ignore-scripts'], { cwd: dir });
  });
  return path.join(installation, 'node_modules/@deepseek-ai/dsh/lib/bin.js');
}
