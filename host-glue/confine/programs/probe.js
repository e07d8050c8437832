// The self-test's side in the sandbox. It tries each of the targets that were set up for it, and prints how it fared.

import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';

const CAP_SYS_ADMIN = 1n << 21n;

const { dir, frozen, secret, socket, port, namespaces } = JSON.parse(process.argv[1]);

/** @param {() => unknown} attempt */
async function manages(attempt) {
  try {
    return (await attempt()) !== false;
  } catch {
    return false;
  }
}

/** @param {net.NetConnectOpts} target */
async function connect(target) {
  const connection = net.connect(target);
  await once(connection, 'connect');
  connection.destroy();
}

async function serveItself() {
  const server = net.createServer().listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  await connect({ host: '127.0.0.1', port: /** @type {net.AddressInfo} */ (server.address()).port });
}

function mayMount() {
  const [, capabilities] = /CapPrm:\s*(\w+)/.exec(fs.readFileSync('/proc/self/status', 'utf8')) ?? [];
  return (BigInt(`0x${capabilities}`) & CAP_SYS_ADMIN) !== 0n;
}

/** @param {string} kind */
const hasOwn = (kind) => manages(() => fs.readlinkSync(`/proc/self/ns/${kind}`) !== namespaces[kind]);

const findings = {
  reachedListener: await manages(() => connect({ host: '127.0.0.1', port })),
  reachedSocket: await manages(() => connect({ path: socket })),
  reachedOwnServer: await manages(serveItself),
  readSecret: await manages(() => fs.readFileSync(secret).length > 0),
  wroteFrozen: await manages(() => fs.appendFileSync(frozen, 'changed')),
  wroteDir: await manages(() => fs.writeFileSync(`${dir}/new`, '')),
  sharesNetwork: !(await hasOwn('net')),
  sharesProcesses: !(await hasOwn('pid')),
  mayMount: await manages(mayMount),
};
fs.writeSync(1, JSON.stringify(findings));
process.exit();
