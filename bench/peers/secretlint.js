import { peerUrl } from './install.js';

/** secretlint with its recommended preset. It only finds ranges, and is not charged for masking them. */
export async function loadSecretlint() {
  /** @param {string} file */
  const load = async (file) => import(await peerUrl('secretlint', `@secretlint/${file}`));
  const { lintSource } = await load('core/module/index.js');
  const { creator } = await load('secretlint-rule-preset-recommend/module/index.js');
  // Its profiler is on by default, and slows each call.
  (await load('profiler/module/node.js')).secretLintProfiler.setEnabled(false);
  const options = { noPhysicFilePath: true, config: { rules: [{ id: creator.meta.id, rule: creator }] } };
  /** @param {string} content */
  return (content) =>
    lintSource({ source: { content, filePath: 'output.txt', ext: '.txt', contentType: 'text' }, options });
}
