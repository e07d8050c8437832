// Two other gates for shell commands. They only classify: no command is run.

import { peerUrl } from './install.js';

/** @typedef {(command: string) => unknown} Gate */

export const safetyNetUrl = () => peerUrl('cc-safety-net', 'cc-safety-net/dist/api.js');

/**
 * cc-safety-net at the preset that it recommends. It takes the home folder from the environment.
 * @param {string} workspace
 * @returns {Promise<Gate>}
 */
export async function safetyNet(workspace) {
  const { checkCommand } = await import(await safetyNetUrl());
  return (command) => {
    try {
      return checkCommand({ command, cwd: workspace });
    } catch {
      return 'deny'; // Its contract: a command that makes it throw must not run.
    }
  };
}

/**
 * Gemini CLI's policy engine with its built-in rules, in autoEdit: the most permissive mode that still reads the
 * command. Only the policy modules are loaded, so no telemetry client starts.
 * @param {string} workspace
 * @returns {Promise<Gate>}
 */
export async function gemini(workspace) {
  /** @param {string} file */
  const load = async (file) => import(await peerUrl('gemini', `@google/gemini-cli-core/dist/src/${file}.js`));
  const { debugLogger } = await load('utils/debugLogger');
  const { DEFAULT_CORE_POLICIES_DIR, DEFAULT_POLICY_TIER } = await load('policy/config');
  const { loadPoliciesFromToml } = await load('policy/toml-loader');
  const { PolicyEngine } = await load('policy/policy-engine');
  const { NoopSandboxManager } = await load('services/sandboxManager');

  // It would print several lines for each decision.
  Object.assign(debugLogger, { debug() {}, log() {} });
  const { rules } = await loadPoliciesFromToml([DEFAULT_CORE_POLICIES_DIR], () => DEFAULT_POLICY_TIER);
  const sandboxManager = new NoopSandboxManager({ workspace });
  const engine = new PolicyEngine({ rules, approvalMode: 'autoEdit', sandboxManager });
  return (command) => engine.check({ name: 'run_shell_command', args: { command } });
}
