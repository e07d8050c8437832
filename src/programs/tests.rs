//! The exact uses behind a verdict. Whether commands are allowed is tested by the examples in the data.

use wasm_bindgen_test::wasm_bindgen_test;

use super::*;

/// Words are separated by spaces. A `$` begins the part of one that is only known at run time.
fn words(command: &str) -> Vec<Arg<'_>> {
    let word = |text| match text {
        "''" => Arg::known(""),
        _ => text.split_once('$').map_or(Arg::known(text), |(start, _)| Arg::starting(start)),
    };
    command.split(' ').map(word).collect()
}

struct Summary<'a>(Vec<Arg<'a>>);

impl Summary<'_> {
    fn value(&self, value: Value) -> String {
        let arg = value.of(&self.0);
        format!("{}{}", arg.text, if arg.complete { "" } else { "$" })
    }

    fn values(&self, values: impl IntoIterator<Item = Value>) -> String {
        values.into_iter().map(|value| self.value(value)).collect::<Vec<_>>().join(" ")
    }

    fn range(&self, range: std::ops::Range<usize>) -> String {
        self.values(range.map(Value::word))
    }

    fn paths(&self, paths: Paths) -> String {
        format!("{} named [{}]", self.values(paths.roots), self.values(paths.names))
    }

    fn of(&self, one: Use) -> String {
        match one {
            Use::ChangeDir(dir) => format!("cd {}", self.value(dir)),
            Use::Read(path, access) => format!("{access:?} {}", self.value(path)),
            Use::Mention(path) => format!("Mention {}", self.value(path)),
            Use::Write(path, change) => format!("{change:?} {}", self.value(path)),
            Use::WriteBeside(path) => format!("Beside {}", self.value(path)),
            Use::RemoveEach(paths) => format!("Remove {}", self.paths(paths)),
            Use::SetVariable(variable) => format!("export {}", self.value(variable)),
            Use::Transfer(Transfer { kind, sources, destination, landing }) => {
                format!("{kind:?} {} {landing:?} {}", self.values(sources), self.value(destination))
            }
            Use::Command(Command { words, feed, .. }) => match feed.map(|feed| feed.items) {
                Some(Items::Paths(paths)) => format!("run {} on {}", self.range(words), self.paths(paths)),
                Some(items) => format!("run {} on {items:?}", self.range(words)),
                None => format!("run {}", self.range(words)),
            },
            Use::Shell { text, args } => format!("sh {} [{}]", self.values(text), self.range(args)),
            Use::Code { source, args, .. } => match source {
                CodeSource::File(file) => format!("file {} [{}]", self.value(file), self.range(args)),
                CodeSource::Inline(parts) => format!("inline {}", self.values(parts)),
                CodeSource::Module(name) => format!("module {}", self.value(name)),
                CodeSource::Stdin => "stdin".into(),
            },
            Use::PackageScript(PackageScript { name, args, members, .. }) => {
                let members =
                    if let Members::Matching(name) = members { self.value(name) } else { format!("{members:?}") };
                format!("script {} [{}] in {members}", self.value(name), self.range(args))
            }
            Use::Network(to) => format!("{:?} {}:{}", to.purpose, to.host.unwrap_or("?".into()), to.port.unwrap_or(0)),
            other => format!("{other:?}"),
        }
    }
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for &(command, expected) in cases {
        let summary = Summary(words(command));
        let uses = describe(&summary.0, None).unwrap().uses;
        assert_eq!(uses.into_iter().map(|one| summary.of(one)).collect::<Vec<_>>().join(", "), expected, "{command}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_flags_value_is_found_in_every_spelling() {
    check(&[
        ("sort -o out in", "InPlace out, Contents in"),
        ("sort in -uoout", "InPlace out, Contents in"),
        ("sort --outp=out$X in", "InPlace out$, Contents in"),
        ("sort -o$X in", "InPlace $, Contents in"),
        ("sort -- -o", "Contents -o"),
        ("dd if=in of=out", "Contents in, InPlace out"),
        ("go build -o=/tmp/a -overlay x", "Tree /tmp/a, RunsCode"),
        ("tar cfC a.tar dir src", "InPlace a.tar, cd dir, CopyTree src"),
        ("tar -C dir -xzf a.tgz", "Contents a.tgz, cd dir, Tree ."),
        ("jq --rawfile name file . in", "Contents file, Contents in"),
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_flag_can_take_the_place_of_an_operand() {
    check(&[
        ("grep a b", "Contents b"),
        ("grep -r -e a b", "Search b"),
        ("grep -r a", "Search ."),
        ("cp -r a b c", "CopyTree a b Either c"),
        ("mv -t c a b", "Move a b Inside c"),
        ("ln -s ../a", "Symlink ../a Either ."),
        ("sed -i '' s/a/b/ f", "Replace f, inline s/a/b/"),
        ("sed -i .bak s/a/b/ f", "Replace f, Beside f, inline s/a/b/"),
        ("sed -e p -i .profile", "Replace .profile, inline p"),
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn flags_after_a_wrapped_command_are_its_own() {
    check(&[
        ("timeout -k 1 5 rm -k x", "run rm -k x"),
        ("env -C dir A=1 B=$X ls -u", "cd dir, export A=1, export B=$, run ls -u"),
        ("xargs -n1 rm -f", "run rm -f on Stdin"),
        ("bash -ec true name -x", "sh true [name -x]"),
        ("python3.12 -u a.py -c x", "Mention -c, Mention x, file a.py [-c x], RunsCode"),
        ("python -m pip install x", "Mention install, Mention x, module pip, RunsCode, Install ?:0"),
        ("python -", "stdin, RunsCode"),
        ("mise exec node@22 go -- node -v", "run node -v, RunsCode"),
        ("pnpm -F web test -r", "script test [-r] in web, RunsCode"),
        ("run-s lint test", "script lint [] in Nearest, script test [] in Nearest, RunsCode"),
        ("npm run test -w web -- -u", "script test [-u] in web, RunsCode"),
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn find_acts_only_on_the_names_that_reach_an_action() {
    check(&[
        ("find a -name x -delete", "List a, Remove a named [x]"),
        ("find -delete -name x", "List ., Remove . named []"),
        ("find a ! -name x -delete", "List a, Remove a named []"),
        ("find a -name x -o -type f -delete", "List a, Remove a named []"),
        ("find a ( -name x -o -name y ) -delete", "List a, Remove a named [x y]"),
        ("find a ( -name x -o -empty ) -delete", "List a, Remove a named []"),
        ("find a -not ( -name x ) -delete", "List a, Remove a named []"),
        ("find a -name x -prune -o -name y -exec wc {} +", "List a, run wc {} on a named [y]"),
        ("find a -path -delete", "List a"),
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_address_counts_only_if_nothing_can_change_it() {
    check(&[
        ("curl localhost:3000/a", "Request localhost:3000"),
        ("curl https://[::1]/a$X", "Request [::1]:443"),
        ("curl http://localhost:80@example.com/", "Request example.com:80"),
        ("curl http://localhost:80$X", "Request localhost:0"),
        ("curl http://localhost$X", "Request ?:0"),
        ("curl -x proxy localhost", "Request localhost:80, Request ?:0"),
        ("redis-cli -p 7000 ping", "Request localhost:7000"),
        ("psql -p 5432", "Request ?:5432"),
    ]);
}

#[wasm_bindgen_test(unsupported = test)]
fn only_an_installed_program_is_known_by_its_path() {
    for word in ["/usr/bin/grep", ".venv/bin/pytest", "node_modules/.bin/tsc", "/opt/conda/bin/python3", "./gradlew"] {
        assert!(describe(&words(word), None).is_some(), "{word}");
    }
    for word in ["bin/test", "./test", "/tmp/bin/ls", "scripts/install", "bundle-size", "_tool", "py$X"] {
        assert_eq!(describe(&words(word), None), None, "{word}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn git_tells_listing_from_changing() {
    let mutates = |command: &str| {
        let uses = describe(&words(&format!("git {command}")), None).unwrap().uses;
        uses.contains(&Use::Git(GitPart::Mutates))
    };
    let listings = "status, -c a=b branch, branch -a --contains x, branch --list x, tag -l x, stash list, stash show, \
        config a, config --get a b, remote -v, worktree list, reflog, symbolic-ref HEAD, clean -n, fetch, notes";
    let changes = "add ., branch x, branch -r -d x, tag v1, stash, stash -u, stash pop, config a b, config --unset a, \
        remote add a b, worktree prune, reflog expire, symbolic-ref HEAD x, switch -c x, push, notes add, update-ref a b";
    assert_eq!(listings.split(", ").find(|command| mutates(command)), None);
    assert_eq!(changes.split(", ").find(|command| !mutates(command)), None);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_tools_files_are_found_by_any_of_its_names() {
    assert!(tool_files("/usr/bin/gh").unwrap().logins.contains(&"~/.config/gh"));
    assert_eq!(tool_files("pip3.12").unwrap().program, "pip");
    assert_eq!(tool_files("ls"), None);
}

#[cfg(not(target_arch = "wasm32"))]
mod properties {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    const PROGRAMS: [&str; 12] =
        ["find", "tar", "sed", "git", "npm", "env", "xargs", "curl", "python", "cp", "sqlite3", "go"];
    const WORD: &str = "(-{0,2}|\\+)[a-zCIé=@:/.]{0,4}|[()!;+]|\\{\\}|-exec|-name|-o|run|exec|file://|\\.output ";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_command_line_panics(program in select(&PROGRAMS[..]), rest in prop::collection::vec((WORD, any::<bool>()), 0..8)) {
            let mut args = vec![Arg::known(program)];
            args.extend(rest.iter().map(|(text, complete)| Arg { text, complete: *complete }));
            let summary = Summary(args);
            for one in describe(&summary.0, None).unwrap().uses {
                if let Use::Command(command) = &one {
                    prop_assert!(!command.words.is_empty() && command.words.end <= summary.0.len());
                }
                summary.of(one);
            }
        }
    }
}
