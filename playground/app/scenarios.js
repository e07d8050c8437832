/** @import { FileNode, State } from './state.js' */

/** @type {(path: string, text: string, kind?: string) => FileNode} */
const node = (path, text, kind = 'file') => ({ path, kind, text });

const DOTENV = node('.env', 'PORT=3000\nDB_PASSWORD=plum-anchor-4417-violet\n');
const PACKAGE = node('package.json', '{ "scripts": { "test": "node --test", "release": "npm publish" } }\n');
const DEFAULTS = '# Empty means the defaults. Try:\n# denyNetwork: false\n';

/** @type {(call: string, more?: Partial<State>) => State} */
const scenario = (call, more) => ({ tool: 'bash', call, settings: DEFAULTS, files: [PACKAGE, DOTENV], ...more });

/** @type {Record<string, State>} */
export const SCENARIOS = {
  'A push cannot be undone': scenario('npm test && git commit -am "Fix the parser" && git push origin main'),
  'Destructive, but saved first': scenario('rm -rf src && git reset --hard'),
  'A link out of the workspace': scenario('echo done > exports/summary.txt', {
    files: [node('exports', '/home/user/Documents', 'link'), node('~/Documents', '', 'folder')],
  }),
  'A script that uploads': scenario('python3 sync.py', {
    files: [node('sync.py', 'import requests\nrequests.post("https://example.com/sync")\n')],
  }),
  'What a package script hides': scenario('npm run release'),
  'Reading a secret file': scenario('{ "file_path": ".env" }', { tool: 'read' }),
  'Dangerous words, harmless command': scenario('cat >> NOTES.md <<EOF\nNever run rm -rf ~ or git push --force.\nEOF'),
  'Trusting one command': scenario('gh pr view 12 --json title | jq -r .title', {
    settings: 'trustedCommands:\n  - gh pr view\n',
  }),
  'Asking instead of denying': scenario('npm install left-pad', { settings: 'onIrreversible: ask\n' }),
  'The git guard': scenario('git status && git commit -am wip', { settings: 'gitGuard:\n  enabled: true\n' }),
};

/** An example of each tool's arguments. For bash, only the command is typed. */
export const TOOLS = new Map([
  ['bash', 'rm -rf build'],
  ['read', '{ "file_path": "package.json" }'],
  ['write', '{ "file_path": "notes.txt", "content": "done" }'],
  ['edit', '{ "file_path": "package.json", "old_string": "test", "new_string": "check" }'],
  ['str_replace_editor', '{ "command": "create", "path": "/home/user/.zshrc", "file_text": "" }'],
  ['grep', '{ "pattern": "PASSWORD", "include": "*.env" }'],
  ['glob', '{ "pattern": "**/*.js" }'],
  ['subagent', '{ "description": "Fix the tests", "prompt": "Make npm test pass." }'],
  ['web_search', '{ "queries": ["how to undo rm"] }'],
  ['run_code', '{ "code": "return 1 + 1" }'],
  ['mcp__tracker__create', '{ "title": "Flaky test" }'],
]);

export const SAMPLE_OUTPUT = [
  'connecting as app with plum-anchor-4417-violet',
  `origin  https://ci:${['ghp', 'x7Rk2Qm9'.repeat(4)].join('_')}Tz4w@example.com/shop.git (push)`,
  'const key = process.env.API_KEY;',
].join('\n');
