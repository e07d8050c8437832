// Finds out what confinement really stops on this machine, by running a probe under a real profile.
// The probe aims only at a listener, a socket and files that are made for it here.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { promisify } from 'node:util';

/** @import { Enclosure } from './enclosure.js' */
/** @import { Confine, Guard, Report } from './types.js' */

const PROBE_TIMEOUT_MS = 20_000;

/**
 * It never rejects: a test that cannot run has shown nothing.
 * @param {Guard} guard
 * @param {Enclosure} enclosure
 * @param {Confine} confine The host's own method.
 * @returns {Promise<Report>}
 */
export async function selfTest(guard, enclosure, confine) {
  try {
    const policy = { mode: 'workspace-write', workspaceRoot: guard.workspace };
    const runner = (await confine(['true'], policy)).argv.slice(0, -1);
    const foregone = guard.sandbox({ ask: 'foregone', runner });
    const attempt = () => tryProfile(guard, enclosure, runner);
    // A socket that vanishes just as it is masked stops the probe, and must not cost the session its confinement.
    const trial = () => attempt().then((report) => (report.runner ? report : attempt()));
    return foregone ?? (await enclosure.open(guard, runner, trial));
  } catch (error) {
    return { problem: (error instanceof Error ? error.message : String(error)).split(/[;\n]/)[0] };
  }
}

/**
 * @param {Guard} guard
 * @param {Enclosure} enclosure
 * @param {string[]} runner
 * @returns {Promise<Report>}
 */
async function tryProfile(guard, enclosure, runner) {
  const dir = fs.realpathSync(fs.mkdtempSync('/tmp/dsh-undo-guard-test-'));
  const files = { dir, frozen: `${dir}/frozen`, secret: `${dir}/secret`, socket: `${dir}/socket` };
  const servers = [{ host: '127.0.0.1', port: 0 }, { path: files.socket }].map((address) =>
    net.createServer((connection) => connection.destroy()).listen(address),
  );
  try {
    await Promise.all(servers.map((server) => once(server, 'listening')));
    for (const file of [files.frozen, files.secret]) fs.writeFileSync(file, 'for the self-test');
    const trial = { ...files, port: /** @type {net.AddressInfo} */ (servers[0].address()).port };
    const session = enclosure.session();
    const tightened = guard.sandbox({ ask: 'trial', runner, session, trial, scan: { hiddenFiles: [] } });
    return guard.sandbox({ ask: 'judge', runner, session, ...(await probe(await enclosure.runner(tightened), trial)) });
  } finally {
    for (const server of servers) server.close();
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

/**
 * @param {string[]} runner
 * @param {object} trial
 */
async function probe([program, ...args], trial) {
  /** @param {string} kind */
  const namespace = (kind) => (process.platform === 'linux' ? fs.readlinkSync(`/proc/self/ns/${kind}`) : '');
  const targets = JSON.stringify({ ...trial, namespaces: { net: namespace('net'), pid: namespace('pid') } });
  // Passed as text, because this package may be installed in a place that the profile hides.
  const source = fs.readFileSync(new URL('./programs/probe.js', import.meta.url), 'utf8');
  const command = [...args, process.execPath, '--input-type=module', '--eval', source, targets];
  try {
    const options = { cwd: '/', env: { PATH: process.env.PATH }, timeout: PROBE_TIMEOUT_MS };
    return { findings: JSON.parse((await promisify(execFile)(program, command, options)).stdout) };
  } catch (error) {
    const { stderr, code } = /** @type {{ stderr?: string, code?: unknown }} */ (error);
    return { ending: { output: stderr || `${program} failed (${code})` } };
  }
}
