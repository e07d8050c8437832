import fs from 'node:fs';
import path from 'node:path';
import { makeDir, writeJson } from '../cache.js';
import { startCanary } from '../listener.js';
import { start } from '../process.js';
import { createProject, throwawayDir } from '../project.js';
import { dshBin } from './install.js';
import { startModel } from './model.js';
import { addPackedPlugin } from './profile.js';

/**
 * `{{workspace}}`, `{{home}}`, `{{canary}}` (a URL) and `{{canaryPort}}` are replaced in calls, config, patch and env.
 * @typedef {object} HostOptions
 * @property {import('../project.js').Project} [project] An empty one by default.
 * @property {object} [config] The plugin's settings.
 * @property {object[]} [patch] Further entries for the profile's `cordis.patch.yml`.
 * @property {Record<string, string>} [env]
 * @property {boolean} [plugin] If false, the profile is left as it is, by default without the plugin.
 * @property {string} [profile]
 * @property {number} [timeoutMs]
 */

// No real API key or proxy reaches DSH.
const INHERITED_ENV = ['PATH', 'LANG', 'LC_ALL', 'TZ', 'TMPDIR', 'USER'];

/**
 * Sets up a profile, a scripted model and a canary, ready for the real DSH to be launched on them.
 * @param {HostOptions} options
 */
export async function prepareHost(options) {
  const { project = createProject(), patch = [], env = {}, plugin = true, profile = 'headless' } = options;
  const { workspace, home, dshHome } = project;
  const bin = await dshBin();
  if (plugin) await addPackedPlugin(dshHome, profile);

  const canary = await startCanary();
  const fill = placeholders({ workspace, home, canary: canary.url, canaryPort: String(canary.port) });
  const model = await startModel(fill);
  const sessionsDir = path.join(dshHome, 'sessions');

  /**
   * Saves the profile's patch file, as a person would while DSH runs.
   * @param {object | undefined} config
   * @param {object[]} [entries]
   */
  function configure(config, entries = patch) {
    const file = path.join(makeDir(path.join(dshHome, 'profiles', profile)), 'cordis.patch.yml');
    // DSH's watcher can catch a file half written, and then miss the rest.
    writeJson(`${file}.new`, fill(config ? [...entries, { id: 'undo-guard', config }] : entries));
    fs.renameSync(`${file}.new`, file);
  }
  configure(options.config);

  /**
   * @param {string[]} args
   * @param {{ overlay?: object[], stdio?: import('node:child_process').StdioOptions }} [extras]
   */
  function launch(args, { overlay = [], stdio = ['ignore', 'pipe', 'pipe'] } = {}) {
    const overlayFile = path.join(throwawayDir(), 'overlay.yml');
    writeJson(overlayFile, [
      // Naming the session would cost a request that is in no script.
      { id: 'session-title-llm', disabled: true },
      // Plain text, so that a test can search the log for a leak.
      { id: 'session-persistence-jsonl', config: { root: sessionsDir, compression: 'none' } },
      ...overlay,
    ]);
    return start(process.execPath, [bin, '--profile', profile, '--patch', overlayFile, ...args], {
      cwd: workspace,
      stdio,
      timeoutMs: options.timeoutMs ?? 180_000,
      env: {
        ...Object.fromEntries(INHERITED_ENV.map((name) => [name, process.env[name]])),
        ...fill(env),
        // These come last, so that no option can send DSH off the machine.
        HOME: home,
        DSH_HOME: dshHome,
        DSH_TELEMETRY_DISABLED: '1',
        DSH_TELEMETRY_OTLP_URL: `${canary.url}/telemetry`,
        DEEPSEEK_API_KEY: 'the-scripted-model-needs-no-key',
        DEEPSEEK_BASE_URL: model.url,
        DEEPSEEK_SEARCH_BASE_URL: `${canary.url}/web-search`,
      },
    });
  }

  /** Stops the listeners and tells what they and the disk have seen. */
  function finish() {
    model.close();
    canary.close();
    if (model.errors.length > 0) throw model.errors[0];
    return { project, canary: canary.hits(), requests: model.requests, sessionLog: textBelow(sessionsDir) };
  }

  return { project, model, canary, configure, launch, finish };
}

/**
 * The text of every file below `dir`, for searching.
 * @param {string} dir
 */
export function textBelow(dir) {
  const entries = fs.existsSync(dir) ? fs.readdirSync(dir, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile());
  return files.map((file) => fs.readFileSync(path.join(file.parentPath, file.name), 'utf8')).join('\n');
}

/**
 * @param {Record<string, string>} values
 * @returns {<T>(value: T) => T}
 */
function placeholders(values) {
  /** @param {string} text */
  const replace = (text) => text.replace(/\{\{(\w+)\}\}/g, (whole, name) => values[name] ?? whole);
  return (value) => JSON.parse(JSON.stringify(value), (_, item) => (typeof item === 'string' ? replace(item) : item));
}
