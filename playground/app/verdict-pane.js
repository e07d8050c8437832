// One call's verdict, effects and checkpoint.

import { element, find, show, underlined } from './dom.js';

const HEADLINES = { allow: 'Allowed', ask: 'Asks the person', deny: 'Denied' };

/** A glob can have thousands of effects, and nobody reads that many. */
const MOST_ITEMS = 50;

/** @param {string[]} texts */
function items(texts) {
  const more = texts.length > MOST_ITEMS ? [`and ${texts.length - MOST_ITEMS} more`] : [];
  return (texts.length > 0 ? [...texts.slice(0, MOST_ITEMS), ...more] : ['nothing']).map((text) => element('li', text));
}

/** @param {string} text */
function argumentsIn(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text; // DSH too hands the gate malformed JSON as a string.
  }
}

/**
 * @param {import('./engine.js').Engine | undefined} engine
 * @param {string} tool
 * @param {string} text The command for bash, else the arguments as JSON.
 */
export function showVerdict(engine, tool, text) {
  const explanation = engine?.explain({ tool, arguments: tool === 'bash' ? { command: text } : argumentsIn(text) });
  const { verdict, fault, effects = [], saves = [] } = explanation ?? {};
  const reason = verdict?.reason ?? 'The plugin would refuse to start with these settings.';
  find('#verdict', HTMLElement).dataset.decision = verdict?.decision ?? '';
  show('#call-label', tool === 'bash' ? 'Command' : 'Arguments, as JSON');
  show('#decision', verdict ? HEADLINES[verdict.decision] : 'No verdict');
  show('#rule', verdict?.rule ?? '');
  show('#marked', ...(fault ? underlined(text, [fault]) : []));
  show('#reason', ...reason.split('\n').map((line) => element('p', line)));
  show('#effects', ...items(effects.map((effect) => effect.text)));
  show('#saves', ...items(saves));
}
