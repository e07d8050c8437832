// What a visitor of the playground waits for, in Chromium, with the files on loopback.

import { startPlayground } from '../../tests/support/playground.js';
import { median, time } from '../shared/timing.js';

/** @type {[what: string, selector: string, line: string, count: number][]} */
const EDITS = [
  ['a command', '#call', 'git status && rm -rf build', 1],
  ['a command of 100 KB', '#call', 'grep -rn name src | head\n', 4000],
  ['the settings', '#settings', 'denyNetwork: false\n', 1],
  ['100 KB to redact', '#output', 'const total = price * count;\n', 3500],
];

/** @type {import('../shared/row.js').Topic} */
export default async function* () {
  const { browser, url, stop } = await startPlayground();
  try {
    const page = await browser.newPage();
    const load = () => page.goto(url).then(() => page.locator('#decision:not(:empty)').waitFor());
    yield { measure: 'from opening the page to its first verdict', ours: await time(load), unit: 'ms' };
    for (const [what, selector, line, count] of EDITS) {
      const times = await page.locator(selector).evaluate((field, text) => {
        /** @type {HTMLTextAreaElement} */ (field).value = text;
        return Array.from({ length: 9 }, () => {
          const started = performance.now();
          field.dispatchEvent(new Event('input'));
          return performance.now() - started;
        });
      }, line.repeat(count));
      yield { measure: `judging an edit of ${what}, median`, ours: median(times), unit: 'ms' };
      await page.fill(selector, '');
    }
  } finally {
    await stop();
  }
}
