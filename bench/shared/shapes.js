// Inputs that can be made in any size. Each has a usual `size`, and ten times that is still below the stated limits.

/**
 * @typedef {object} Input
 * @property {string} command
 * @property {import('../../tests/support/project.js').Tree} [files]
 * @property {object} [config] Opening the guard is then measured too.
 */

/** @type {<T>(count: number, item: (index: number) => T) => T[]} */
const list = (count, item) => Array.from({ length: count }, (_, index) => item(index));

/** @type {(count: number, line: (index: number) => string, separator?: string) => string} */
const lines = (count, line, separator = '\n') => list(count, line).join(separator);

/** @type {(size: number, command: (size: number) => string) => { size: number, make(size: number): Input }} */
const text = (size, command) => ({ size, make: (count) => ({ command: command(count) }) });

/** @type {(size: number, command: string, name: string, body: (size: number) => string) => ReturnType<typeof text>} */
const file = (size, command, name, body) => ({ size, make: (n) => ({ command, files: { [name]: body(n) } }) });

/** @type {typeof text} */
const onFiles = (size, command) => ({
  size,
  make: (n) => ({ command: command(n), files: tree(n, (i) => [`src/${i}.txt`, '']) }),
});

/** @type {Record<string, ReturnType<typeof text>>} */
export const SHAPES = {
  'words to print': text(2000, (n) => `echo ${lines(n, (i) => `word${i}`, ' ')}`),
  'files to read': text(1000, (n) => `cat ${lines(n, (i) => `src/${i}.txt`, ' ')}`),
  'files to delete': text(1000, (n) => `rm ${lines(n, (i) => `src/${i}.txt`, ' ')}`),
  'files to copy': onFiles(500, (n) => `cp ${lines(n, (i) => `src/${i}.txt`, ' ')} out/`),
  'files for git': text(1000, (n) => `git add ${lines(n, (i) => `src/${i}.txt`, ' ')}`),
  options: text(1000, (n) => `grep ${lines(n, (i) => `-e word${i}`, ' ')} a.txt`),
  commands: text(1000, (n) => lines(n, (i) => `ls dir${i}`)),
  'commands that are denied': text(500, (n) => lines(n, (i) => `touch /etc/file${i}`)),
  'commands joined by &&': text(500, (n) => lines(n, (i) => `mkdir dir${i}`, ' && ')),
  'stages of a pipeline': text(1000, (n) => `ls | ${lines(n, (i) => `grep -v word${i}`, ' | ')}`),
  variables: text(1000, (n) => lines(n, (i) => `v${i}=${i}; echo $v${i}`)),
  'exported variables and programs': text(300, (n) => lines(n, (i) => `export V${i}=${i}; ls`)),
  'variables and branches': text(200, (n) => lines(n, (i) => `if test -f a${i}; then v${i}=1; fi`)),
  'variables and substitutions': text(300, (n) => lines(n, (i) => `v${i}=$(echo ${i})`)),
  functions: text(500, (n) => lines(n, (i) => `f${i}() { echo ${i}; }; f${i}`)),
  'items of a loop': text(1000, (n) => `for f in ${lines(n, (i) => `a${i}`, ' ')}; do touch $f; done`),
  'written files': text(500, (n) => lines(n, (i) => `echo ${i} > out/${i}.txt`)),
  'appends to one file': text(1000, (n) => lines(n, (i) => `echo line ${i} >> out.txt`)),
  'moved files': onFiles(500, (n) => lines(n, (i) => `mv src/${i}.txt src/${i}.md`)),
  heredocs: text(300, (n) => lines(n, (i) => `cat > ${i}.txt <<EOF\ntext\nEOF`)),
  'lines of a heredoc': text(5000, (n) => `cat > a.txt <<EOF\n${lines(n, (i) => `line $HOME ${i}`)}\nEOF`),
  'lines of Python in a heredoc': text(2000, (n) => `python3 - <<'EOF'\n${lines(n, (i) => `v${i} = len("a")`)}\nEOF`),
  'levels of nesting': text(6, (n) => lines(100, () => `${'echo $('.repeat(n)}ls${')'.repeat(n)}`)),
  'names from braces': text(500, (n) => `touch a{1..${n}}`),
  'braces that double': text(20, (n) => `echo ${'{a,b}'.repeat(n)}`),
  'stars in a wildcard': {
    size: 10,
    make: (n) => ({ command: `cat ${'*a'.repeat(n)}b`, files: tree(100, (i) => [`${'a'.repeat(200)}${i}`, '']) }),
  },
  'matches of a wildcard': { size: 500, make: (n) => ({ command: 'rm */*', files: tree(n, (i) => [`d/${i}`, '']) }) },
  'wildcards through a loop of links': {
    size: 4,
    make: (n) => ({ command: `cat ${'*/'.repeat(n)}x`, files: tree(4, (i) => [`link${i}`, { link: '.' }]) }),
  },
  'links in a loop': {
    size: 100,
    make: (n) => ({ command: `cat ${lines(n, String, ' ')}`, files: tree(n, (i) => [i, { link: `${(i + 1) % n}` }]) }),
  },
  'lines of a shell script': file(1000, 'bash a.sh', 'a.sh', (n) => lines(n, (i) => `v${i}=${i}; echo $v${i} > ${i}`)),
  'functions of a Python script': file(2000, 'python3 a.py', 'a.py', (n) =>
    lines(n, (i) => `def f${i}(name):\n    return name + "${i}"\nv${i} = f${i}("a")`),
  ),
  'functions of a Node script': file(2000, 'node a.js', 'a.js', (n) =>
    lines(n, (i) => `function f${i}(name) { return name + '${i}'; }\nconst v${i} = f${i}('a');`),
  ),
  'rules of a Makefile': file(500, 'make', 'Makefile', (n) =>
    [`all: ${lines(n, (i) => `t${i}`, ' ')}`, lines(n, (i) => `V${i} = ${i}\nt${i}:\n\techo $(V${i}) > $@`)].join('\n'),
  ),
  'scripts of a package.json': file(2000, 'npm run s0', 'package.json', (n) =>
    JSON.stringify({ scripts: Object.fromEntries(list(n, (i) => [`s${i}`, `echo ${i}`])) }),
  ),
  'paths in the settings': {
    size: 300,
    make: (n) => ({
      command: 'cat a > b',
      config: {
        protectedPaths: ['.', ...list(n, (i) => `~/project${i}`)],
        hiddenPaths: list(n, (i) => `private${i}`),
      },
    }),
  },
  'names and commands in the settings': {
    size: 1000,
    make: (n) => ({
      command: 'cat a > b',
      config: {
        extraNameRules: list(n, (i) => `*.key${i}`),
        allowPrograms: list(n, (i) => `tool${i}`),
        trustedCommands: list(n, (i) => `tool${i} sync`),
      },
    }),
  },
};

/**
 * @param {number} count
 * @param {(index: number) => [string | number, string | { link: string }]} entry
 */
function tree(count, entry) {
  return Object.fromEntries(list(count, entry));
}
