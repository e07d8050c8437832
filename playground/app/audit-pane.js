// Judges the calls of an audit log again under the settings on the page.

import { element, show } from './dom.js';
import { Engine } from './engine.js';

/**
 * @typedef {{ tool: string, args: any, decision: string, truncated?: boolean, workspace?: string, home?: string }} Entry
 * @typedef {{ entries: Entry[], unreadable: number[] }} AuditLog `unreadable` holds line numbers.
 */

export const LARGEST_LOG = 64 * 2 ** 20;
const MOST_SHOWN = 200;

/**
 * @param {string} text
 * @returns {AuditLog}
 */
export function parseAudit(text) {
  /** @type {AuditLog} */
  const log = { entries: [], unreadable: [] };
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const entry = parseEntry(line);
    if (entry) log.entries.push(entry);
    else log.unreadable.push(index + 1);
  }
  return log;
}

/** @param {string} line */
function parseEntry(line) {
  try {
    const entry = JSON.parse(line);
    const texts = [entry.tool, entry.decision, ...[entry.workspace, entry.home].filter((dir) => dir !== undefined)];
    return texts.every((text) => typeof text === 'string') ? entry : undefined;
  } catch {
    return undefined;
  }
}

let latestReplay = 0;

/**
 * Works in slices so that typing stays quick, and gives way to a later replay.
 * @param {AuditLog} log
 * @param {unknown} config
 */
export async function showReplay({ entries, unreadable }, config) {
  const replay = ++latestReplay;
  const whole = entries.filter((entry) => !(entry.truncated && entry.tool === 'bash'));
  const changes = [];
  let sliceEnd = 0;
  for (const group of Map.groupBy(whole, ({ workspace, home }) => `${workspace}\0${home}`).values()) {
    const engine = new Engine({ config, files: [], workspace: group[0].workspace, home: group[0].home });
    for (const entry of group) {
      if (performance.now() > sliceEnd) {
        await new Promise((resume) => setTimeout(resume));
        if (replay !== latestReplay) return engine.close();
        sliceEnd = performance.now() + 30;
      }
      const verdict = engine.decide({ tool: entry.tool, arguments: entry.args });
      if (verdict.decision !== entry.decision) changes.push({ entry, verdict });
    }
    engine.close();
  }
  const notes = [
    `${changes.length} of ${whole.length} verdicts would change.`,
    changes.length > MOST_SHOWN && `The first ${MOST_SHOWN} are shown.`,
    changes.length > 0 &&
      'The replay sees neither the files nor the sandbox of that run, which can also change a verdict.',
    whole.length < entries.length && `Left out, because the log cut them short: ${entries.length - whole.length}.`,
    unreadable.length > 0 && `Lines that are no audit entry: ${unreadable.length}, first line ${unreadable[0]}.`,
  ];
  show('#audit-summary', notes.filter(Boolean).join(' '));
  const rows = changes.slice(0, MOST_SHOWN).map(({ entry, verdict }) => {
    const call = entry.tool === 'bash' ? String(entry.args?.command) : `${entry.tool} ${JSON.stringify(entry.args)}`;
    return element(
      'li',
      element('strong', `${entry.decision} → ${verdict.decision}`),
      ` (${verdict.rule}) `,
      element('code', call),
    );
  });
  show('#audit-changes', ...rows);
}
