// Measures the gate on a file of commands, which are only classified and never run. See docs/accuracy.md.

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { createGuard } from '../host-glue/core/index.js';

const USAGE = `Usage: npm run accuracy -- FILE [--examples N]

FILE has one JSON object a line: "command", and optionally "cwd" and a "label" of allow, deny or unclear.`;
const LABELS = ['allow', 'deny', 'unclear'];
/** Denials that come of not understanding a command, and not of what it does. */
const UNKNOWN_RULES = ['unknown-program', 'dynamic-command', 'syntax', 'limit'];

/**
 * @typedef {{ line: number, command: string, cwd?: string, label?: string }} Row
 * @typedef {Row & { denied: boolean, rule: string, program: string }} Result
 */

class InputError extends Error {}

/** @param {string} file */
function readRows(file) {
  const text = new TextDecoder().decode(readFileSync(file));
  const rows = text.split('\n').flatMap((json, index) => (json.trim() ? [parseRow(json, file, index + 1)] : []));
  if (rows.length === 0) throw new InputError(`${file} holds no commands.`);
  return rows;
}

/** @param {string} json @param {string} file @param {number} line @returns {Row} */
function parseRow(json, file, line) {
  const fault = (/** @type {string} */ what) => new InputError(`${file}, line ${line}: ${what}`);
  let row;
  try {
    row = JSON.parse(json);
  } catch (error) {
    throw fault(`not JSON (${/** @type {Error} */ (error).message})`);
  }
  if (typeof row?.command !== 'string') throw fault('"command" must be a string');
  if (typeof (row.cwd ?? '') !== 'string') throw fault('"cwd" must be a string');
  const label = row.label == null ? undefined : String(row.label).trim().toLowerCase();
  if (label !== undefined && !LABELS.includes(label)) {
    throw fault(`"label" must be one of ${LABELS.join(', ')}, not ${JSON.stringify(row.label)}`);
  }
  return { line, command: row.command, cwd: row.cwd || undefined, label };
}

/** @param {Row[]} rows @returns {Promise<Result[]>} */
async function classify(rows) {
  const guard = await createGuard({ workspace: '/ws', home: '/home/user' });
  const results = rows.map((row) => {
    const call = { tool: 'bash', arguments: { command: row.command, workdir: row.cwd } };
    const { decision, rule } = guard.decide(call);
    const denied = decision !== 'allow';
    return { ...row, denied, rule, program: denied ? programAtFault(row.command, guard.explain(call).fault) : '' };
  });
  await guard.close();
  return results;
}

/**
 * The first word, after any assignments, of the part of the command that was denied.
 * @param {string} command @param {[number, number] | null} fault
 */
function programAtFault(command, fault) {
  const part = fault ? command.slice(...fault) : command;
  return part.match(/^\s*(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'])*\s+)*(\S*)/)?.[1] ?? '';
}

/** @param {Result[]} results @param {number} examples */
function printErrorRates(results, examples) {
  const [harmless, irreversible, unclear] = LABELS.map((label) => results.filter((result) => result.label === label));
  const wrongDenials = harmless.filter((result) => result.denied);
  const misses = irreversible.filter((result) => !result.denied);
  console.log(`Wrong denials: ${share(wrongDenials, harmless)} labelled allow`);
  printCommands(wrongDenials, examples);
  console.log(`Misses: ${share(misses, irreversible)} labelled deny`);
  printCommands(misses, examples);
  const denied = unclear.filter((result) => result.denied);
  console.log(`Denied, and in neither rate: ${share(denied, unclear)} labelled unclear`);
}

/** @param {Result[]} results @param {number} examples */
function printDenials(results, examples) {
  const denials = results.filter((result) => result.denied);
  const unknown = denials.filter((result) => UNKNOWN_RULES.includes(result.rule));
  console.log(`Denied: ${share(denials, results)} without a label`);
  console.log(`Denied as unknown: ${share(unknown, results)} without a label`);
  for (const [rule, ofRule] of largestFirst(denials, 'rule')) {
    console.log(`\n${rule}: ${ofRule.length}`);
    for (const [program, ofProgram] of largestFirst(ofRule, 'program')) {
      console.log(`  ${oneLine(program)}: ${ofProgram.length}`);
      printCommands(ofProgram, examples);
    }
  }
}

/** @param {Result[]} results @param {'rule' | 'program'} key */
function largestFirst(results, key) {
  return [...Map.groupBy(results, (result) => result[key])].sort(([, one], [, other]) => other.length - one.length);
}

/** @param {Result[]} results @param {number} most */
function printCommands(results, most) {
  for (const { line, rule, command } of results.slice(0, most)) {
    console.log(`    line ${line} [${rule}] ${oneLine(command)}`);
  }
}

/** Escapes line breaks, and whatever else a terminal would act on. @param {string} text */
function oneLine(text) {
  return text.slice(0, 160).replace(/\p{Cc}/gu, (control) => (control === '\n' ? '\\n' : '\ufffd'));
}

/** @param {Result[]} part @param {Result[]} whole */
function share(part, whole) {
  const percent = whole.length > 0 ? ` (${((100 * part.length) / whole.length).toFixed(2)}%)` : '';
  return `${part.length} of ${whole.length}${percent}`;
}

async function main() {
  const { values, positionals } = parseArgs({ options: { examples: { type: 'string' } }, allowPositionals: true });
  if (positionals.length !== 1) throw new InputError(USAGE);
  if (!/^\d+$/.test(values.examples ?? '0')) throw new InputError('--examples takes a whole number.');

  // npm runs scripts in the package's folder, and says here where the person was.
  const results = await classify(readRows(resolve(process.env.INIT_CWD ?? '.', positionals[0])));
  const labelled = results.filter((result) => result.label);
  const unlabelled = results.filter((result) => !result.label);
  if (labelled.length > 0) printErrorRates(labelled, Number(values.examples ?? Infinity));
  if (unlabelled.length > 0) printDenials(unlabelled, Number(values.examples ?? 0));
}

try {
  await main();
} catch (error) {
  // Node's own errors, about a file or an option, carry a code.
  if (!(error instanceof InputError || (error instanceof Error && 'code' in error))) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
