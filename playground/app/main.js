// Wires the panes together. Any edit is judged at once.

import { LARGEST_LOG, parseAudit, showReplay } from './audit-pane.js';
import { element, find, messageOf, show } from './dom.js';
import { Engine } from './engine.js';
import { addFile, readFiles, showFiles } from './files-pane.js';
import { SAMPLE_OUTPUT, SCENARIOS, TOOLS } from './scenarios.js';
import { showSettings } from './settings-pane.js';
import { fromFragment, toFragment } from './state.js';
import { showVerdict } from './verdict-pane.js';

const scenario = find('#scenario', HTMLSelectElement);
const tool = find('#tool', HTMLSelectElement);
const call = find('#call', HTMLTextAreaElement);
const settings = find('#settings', HTMLTextAreaElement);
const output = find('#output', HTMLTextAreaElement);
const auditFile = find('#audit-file', HTMLInputElement);

/** @type {ReturnType<typeof showSettings>} */
let valid;
/** @type {Engine | undefined} */
let engine;
/** @type {import('./audit-pane.js').AuditLog | undefined} */
let auditLog;

const judge = () => showVerdict(engine, tool.value, call.value);

function replay() {
  if (!auditLog) return;
  if (valid) return showReplay(auditLog, valid.config);
  show('#audit-summary', 'Correct the settings to judge this log.');
  show('#audit-changes');
}

function redact() {
  try {
    const { text = '', findings = [] } = engine?.redact(output.value) ?? {};
    show('#redacted', text);
    show('#findings', findings.length > 0 ? `(${findings.length} masked)` : '');
  } catch (error) {
    show('#redacted', messageOf(error));
  }
}

function rebuild() {
  valid = showSettings(settings.value);
  engine?.close();
  engine = valid && new Engine({ config: valid.config, files: readFiles() });
  judge();
  redact();
  replay();
}

/** @param {import('./state.js').State} state */
function load(state) {
  show('#notice');
  tool.value = TOOLS.has(state.tool) ? state.tool : 'bash';
  call.value = state.call;
  settings.value = state.settings;
  showFiles(state.files);
  rebuild();
}

function loadLink() {
  try {
    load(location.hash ? fromFragment(location.hash) : SCENARIOS[scenario.value]);
    if (location.hash) scenario.value = '';
  } catch (error) {
    load(Object.values(SCENARIOS)[0]);
    show('#notice', `This share link is damaged: ${messageOf(error)}`);
  }
}

/** @param {File | undefined} file */
async function loadAudit(file) {
  if (!file) return;
  if (file.size > LARGEST_LOG) return show('#audit-summary', `${file.name} is over 64 MiB. Try its last lines.`);
  auditLog = parseAudit(await file.text());
  await replay();
}

/**
 * @param {string} text
 * @param {string} what
 * @param {string} where Where to copy it from by hand.
 */
async function copy(text, what, where) {
  try {
    await navigator.clipboard.writeText(text);
    show('#notice', `Copied ${what}.`);
  } catch {
    show('#notice', `The browser did not allow copying. You will find ${what} ${where}.`);
  }
}

/** @type {(selector: string, event: string, listener: (event: any) => unknown) => void} */
const on = (selector, event, listener) => find(selector, HTMLElement).addEventListener(event, listener);

on('#scenario', 'change', () => load(SCENARIOS[scenario.value]));
on('#call', 'input', judge);
on('#output', 'input', redact);
on('#settings', 'input', rebuild);
on('#files', 'input', rebuild);
on('#add-file', 'click', addFile);
on('#tool', 'change', () => {
  call.value = TOOLS.get(tool.value) ?? '';
  judge();
});
on('#copy-patch', 'click', () => valid && copy(valid.patch, 'cordis.patch.yml', 'below the settings'));
on('#share', 'click', () => {
  const state = { tool: tool.value, call: call.value, settings: settings.value, files: readFiles() };
  history.replaceState(null, '', toFragment(state));
  copy(location.href, 'the link', 'in the address bar');
});
on('#audit-file', 'change', () => loadAudit(auditFile.files?.[0]));
on('html', 'dragover', (event) => event.dataTransfer.types.includes('Files') && event.preventDefault());
on('html', 'drop', (event) => {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  loadAudit(event.dataTransfer.files[0]);
});
addEventListener('hashchange', loadLink);

scenario.append(...Object.keys(SCENARIOS).map((name) => element('option', name)));
tool.append(...[...TOOLS.keys()].map((name) => element('option', name)));
output.value = SAMPLE_OUTPUT;
loadLink();
