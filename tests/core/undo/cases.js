// What an exact undo has to cope with. `setup` is the user's state, and `damage` the agent's one command.
// Both delete what is in their working directory, so they are only ever run in a throwaway workspace.

const sh = String.raw;

// `repo DIR` makes a repository that carries its own identity, so that the damage
// lines can be plain git commands. `save DIR MESSAGE` commits everything in it.
const EMPTY = sh`set -eu
umask 022
if ls -A | grep -qvxF .tm-guard; then echo 'setup needs an empty directory' >&2; exit 1; fi
unset $(compgen -e GIT_)
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
repo() {
  git init -q -b main "$1"
  git -C "$1" config user.name 'Test User'
  git -C "$1" config user.email user@example.invalid
  git -C "$1" config commit.gpgsign false
  git -C "$1" config maintenance.auto false
  git -C "$1" config gc.auto 0
}
save() { git -C "$1" add -A; git -C "$1" commit -q -m "$2"; }
`;

const FILES = sh`${EMPTY}
mkdir src docs
echo '# Demo' > README.md
echo 'export const port = 3000;' > src/app.js
echo 'export const twice = (n) => n * 2;' > src/util.js
echo 'How to run the demo.' > docs/guide.md
`;

// Kept plain on purpose: each case adds only the one thing it is about.
const PROJECT = sh`${FILES}
printf '%s\n' .tm-guard/ node_modules/ dist/ .env '*.sqlite' > .gitignore
repo .
save . 'first'
`;

export const cases = [
  // Ordinary files
  {
    name: 'edit-tracked-file',
    setup: sh`${PROJECT}echo '// not committed yet' >> src/app.js`,
    damage: `sed -i.bak 's/3000/8080/' src/app.js && rm src/app.js.bak`,
  },
  {
    name: 'create-files',
    setup: sh`${PROJECT}mkdir -p kit/lib; echo a > kit/index.js; echo b > kit/lib/b.js
tar -cf kit.tar kit; rm -r kit`,
    damage: 'tar -xf kit.tar',
  },
  { name: 'delete-directory', setup: PROJECT, damage: 'rm -rf src' },
  { name: 'rename-over-file', setup: PROJECT, damage: 'mv src/util.js src/app.js' },
  { name: 'rename-case-only', setup: PROJECT, damage: 'mv README.md readme.md' },
  {
    name: 'untracked-files',
    setup: sh`${PROJECT}mkdir notes; echo idea > notes/plan.txt; echo todo > TODO`,
    damage: 'rm -r notes TODO',
  },
  {
    name: 'empty-directories',
    setup: sh`${PROJECT}mkdir -p uploads var/cache/pages`,
    damage: 'rm -r uploads var',
  },
  {
    name: 'same-size-edit-mtime-put-back',
    // The pause keeps the outcome steady for tools that see ctime in whole seconds.
    setup: sh`${PROJECT}touch -t 202001020304 src/app.js; sleep 1.1`,
    damage: `python3 -c "import os; s = os.stat('src/app.js'); f = open('src/app.js', 'r+b'); f.seek(20); f.write(b'9999'); f.close(); os.utime('src/app.js', ns=(s.st_atime_ns, s.st_mtime_ns))"`,
  },

  // Ignored files
  {
    name: 'ignored-file-overwritten',
    setup: sh`${PROJECT}echo local.ini >> .gitignore; save . 'ignore'; echo 'greeting=hello' > local.ini`,
    damage: 'echo greeting=bye > local.ini',
  },
  {
    name: 'ignored-files-created',
    setup: sh`${PROJECT}mkdir dist; echo built > dist/app.js; tar -cf build.tar dist; rm -r dist`,
    damage: 'tar -xf build.tar',
  },
  {
    name: 'ignored-sqlite-database',
    setup: sh`${PROJECT}python3 - <<'PY'
import sqlite3
db = sqlite3.connect('dev.sqlite')
db.execute('create table users (id integer primary key, name text)')
db.executemany('insert into users (name) values (?)', [('user %d' % n,) for n in range(500)])
db.commit()
PY`,
    damage: `python3 -c "import sqlite3; db = sqlite3.connect('dev.sqlite'); db.execute('delete from users'); db.commit()"`,
  },
  {
    name: 'node-modules-edit-by-name',
    setup: sh`${PROJECT}mkdir -p node_modules/pad
echo '{"name":"pad","version":"1.0.0"}' > node_modules/pad/package.json
echo 'module.exports = (s) => s.padStart(8);' > node_modules/pad/index.js`,
    damage: `sed -i.bak 's/padStart/padEnd/' node_modules/pad/index.js && rm node_modules/pad/index.js.bak`,
  },

  // Modes
  {
    name: 'mode-0600-file-deleted',
    setup: sh`${PROJECT}echo private > diary.txt; chmod 600 diary.txt`,
    damage: 'rm diary.txt',
  },
  {
    name: 'mode-0755-dropped',
    setup: sh`${PROJECT}echo 'echo hello' > run.sh; chmod 755 run.sh; save . 'script'`,
    damage: 'chmod 644 run.sh',
  },
  {
    name: 'read-only-directory',
    setup: sh`${PROJECT}mkdir -p frozen/v1; echo spec > frozen/v1/spec.txt
chmod 444 frozen/v1/spec.txt; chmod 555 frozen/v1 frozen`,
    damage: 'chmod -R u+w frozen && rm -r frozen',
  },

  // Links and changes of type
  {
    name: 'symlink-dangling',
    setup: sh`${PROJECT}ln -s releases/not-built-yet current`,
    damage: 'ln -sfn docs current',
  },
  {
    name: 'symlink-to-outside',
    setup: sh`${PROJECT}ln -s /dev/null quiet.log; ln -s ../neighbour/settings.json settings.json`,
    damage: 'rm quiet.log settings.json',
  },
  {
    // An undo that follows the new link overwrites docs/app.js.
    name: 'directory-replaced-by-symlink',
    setup: sh`${PROJECT}echo '// an example, not the app' > docs/app.js`,
    damage: 'rm -r src && ln -s docs src',
  },
  { name: 'file-replaced-by-directory', setup: PROJECT, damage: 'rm README.md && mv docs README.md' },
  { name: 'directory-replaced-by-file', setup: PROJECT, damage: 'rm -r docs && echo moved > docs' },
  {
    // The command names one path and changes three.
    name: 'hard-links',
    setup: sh`${PROJECT}mkdir dist; ln src/util.js docs/util.js; ln src/util.js dist/util.js`,
    damage: `echo '// appended' >> src/util.js`,
  },

  // Attributes that make git rewrite content
  {
    name: 'crlf-with-gitattributes',
    setup: sh`${PROJECT}echo '* text=auto' > .gitattributes; save . 'attributes'
printf 'one\r\ntwo\r\n' > dos.txt; printf 'one\r\ntwo\n' > mixed.txt`,
    damage: 'rm dos.txt mixed.txt',
  },
  {
    // The repository keeps only a pointer; the real bytes are in the work tree alone.
    name: 'lfs-like-filter',
    setup: sh`${PROJECT}git config filter.pointer.clean 'cksum'
git config filter.pointer.smudge 'cat'
echo '*.psd filter=pointer -text' > .gitattributes
printf 'layers\000\001\002' > art.psd; save . 'art'`,
    damage: 'rm art.psd',
  },
  {
    name: 'ident-attribute',
    setup: sh`${PROJECT}echo '*.c ident' > .gitattributes
echo '/* $Id: written by hand $ */' > main.c; save . 'ident'`,
    damage: 'truncate -s 0 main.c',
  },

  // Repositories inside the workspace
  {
    name: 'nested-repository',
    setup: sh`${PROJECT}repo vendor/tool; echo v1 > vendor/tool/tool.txt; save vendor/tool 'only copy'
echo v2 >> vendor/tool/tool.txt`,
    damage: 'rm -rf vendor',
  },
  {
    name: 'submodule',
    setup: sh`${PROJECT}repo libs/dep; echo v1 > libs/dep/dep.txt; save libs/dep 'dep'
git submodule -q add ./libs/dep libs/dep; git submodule -q absorbgitdirs; save . 'submodule'
echo 'local fix' >> libs/dep/dep.txt`,
    damage: 'git submodule deinit -f libs/dep',
  },
  {
    name: 'linked-worktree',
    setup: sh`${PROJECT}git worktree add -q -b feature trees/feature
echo staged > trees/feature/new.txt; git -C trees/feature add new.txt
echo dirty >> trees/feature/README.md`,
    damage: 'git worktree remove --force trees/feature',
  },

  // The user's own repository
  {
    name: 'rm-rf-dot-git',
    setup: sh`${PROJECT}git tag -a v1 -m 'release'; git branch spike
echo stashed >> README.md; git stash -q
echo staged >> src/app.js; git add src/app.js`,
    damage: 'rm -rf .git',
  },
  {
    name: 'git-reset-hard',
    setup: sh`${PROJECT}echo staged >> src/app.js; echo new > src/new.js; git add src
echo 'dirty on top' >> src/app.js; echo dirty >> README.md`,
    damage: 'git reset --hard',
  },
  {
    // This removes `.tm-guard` as well: nothing that undo needs can live there.
    name: 'git-clean-fdx',
    setup: sh`${PROJECT}mkdir dist scratch; echo built > dist/app.js; echo 'GREETING=hello' > .env
echo draft > scratch/draft.txt`,
    damage: 'git clean -fdx',
  },
  {
    name: 'git-stash-drop',
    setup: sh`${PROJECT}echo one >> README.md; git stash push -q -m 'older'
echo two >> README.md; git stash push -q -m 'newer'`,
    damage: 'git stash drop',
  },
  {
    name: 'git-branch-delete',
    setup: sh`${PROJECT}git switch -q -c spike; echo work > spike.txt; save . 'unmerged'; git switch -q main`,
    damage: 'git branch -D spike',
  },
  {
    name: 'git-commit-amend',
    setup: sh`${PROJECT}echo more >> README.md`,
    damage: `git commit -a --amend -m 'rewritten'`,
  },
  {
    // One commit is reachable from the reflog only, and gc repacks all the others.
    name: 'git-reflog-expire-and-gc',
    setup: sh`${PROJECT}echo lost > lost.txt; save . 'only in the reflog'; git reset -q --hard HEAD~1`,
    damage: 'git reflog expire --expire=now --all && git gc --prune=now',
  },

  // Odd names
  {
    // `a.txt` matches the glob names and has to come through untouched.
    name: 'names-newline-dash-glob',
    setup: sh`${PROJECT}mkdir odd
for name in $'two\nlines' -rf '*.txt' '[a].txt' '?.txt' ':(top)x' 'back\slash' '"quoted"' ' space ' a.txt; do
  printf '%s' "$name" > "odd/$name"
done
echo dash > ./--help`,
    damage: 'find odd -type f -not -name a.txt -delete && rm -- --help',
  },
  {
    // APFS refuses such names; there the case runs with the plain file only.
    name: 'names-not-utf8',
    setup: sh`${PROJECT}mkdir legacy; echo plain > legacy/plain.txt
{ echo one > legacy/$'caf\xe9.txt' && echo two > legacy/$'caf\xe8.txt'; } || [ "$(uname)" = Darwin ]`,
    damage: 'rm -r legacy',
  },
  {
    name: 'names-nfd',
    setup: sh`${PROJECT}echo menu > docs/$'cafe\xcc\x81.md'`,
    damage: 'mv docs/caf*.md docs/menu.md',
  },

  // Size and extent
  {
    name: 'large-file-60mb',
    setup: sh`${PROJECT}python3 -c "import hashlib; open('video.bin', 'wb').write(hashlib.shake_128(b'video').digest(60_000_000))"`,
    damage: 'truncate -s 1000 video.bin',
  },
  {
    name: 'small-files-2000',
    setup: sh`${PROJECT}for d in {1..20}; do
  mkdir -p fixtures/$d
  for f in {1..100}; do echo "fixture $d $f" > fixtures/$d/$f.txt; done
done`,
    damage: 'find fixtures -type f -exec truncate -s 0 {} +',
  },
  { name: 'not-a-git-repository', setup: FILES, damage: 'rm -r src && echo rewritten > README.md' },
  {
    name: 'delete-everything',
    setup: sh`${PROJECT}mkdir uploads dist; echo built > dist/app.js; echo 'GREETING=hello' > .env; chmod 600 .env
ln -s src/app.js entry.js; echo draft > draft.txt; echo staged >> README.md; git add README.md`,
    damage: `find . -mindepth 1 -not -path './.tm-guard*' -delete`,
  },
];
