import fs from 'node:fs';
import path from 'node:path';
import { throwawayDir } from '../support/project.js';

/**
 * A Time Machine for one workspace. `env` puts its programs on PATH; `fail` takes the faults that `tmutil` knows.
 * @param {string} workspace
 */
export function standInTimeMachine(workspace) {
  const state = throwawayDir();
  const calls = path.join(state, 'calls');
  fs.writeFileSync(calls, '');
  return {
    state,
    env: { PATH: `${import.meta.dirname}:${process.env.PATH}`, TM_STATE: state, TM_SOURCE: workspace },
    /** @param {string[]} faults */
    fail: (...faults) => fs.writeFileSync(path.join(state, 'faults'), `${faults.join('\n')}\n`),
    /** @param {string} verb */
    timesAsked: (verb) =>
      fs
        .readFileSync(calls, 'utf8')
        .split('\n')
        .filter((line) => line.split(' ')[0] === verb).length,
  };
}
