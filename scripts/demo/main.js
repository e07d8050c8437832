import { DSH_VERSION } from '../../tests/support/dsh/install.js';
import { chapters, format } from './account.js';
import { runScenario } from './scenario.js';

console.log(`Starting the real DSH ${DSH_VERSION} with the packed plugin, in a throwaway project and home folder.`);
console.log('The model is a script on loopback, so no API key is needed. The first run downloads DSH.\n');

const run = await runScenario();
if (run.exitCode !== 0 || run.timedOut) {
  console.error(`DSH did not finish the run:\n${run.stderr}`);
  process.exit(1);
}

/** @param {string} text */
const shorten = (text) => text.replaceAll(run.project.workspace, '/shop').replaceAll(run.project.home, '~');
const parts = chapters(run);
console.log(shorten(run.stderr.match(/^\[undo-guard\] Loaded.*/m)?.[0] ?? 'The plugin printed no boot line.'));
console.log(format(parts, shorten));
process.exitCode = parts.every(({ checks }) => Object.values(checks).every(Boolean)) ? 0 : 1;
