//! What programs print and take in, as far as that bounds the paths in `$(…)`, `xargs` and `while read`.

use std::rc::Rc;

use super::Run;
use crate::{
    analysis::bash::{
        disk::Node,
        interpreter::{Input, Interpreter},
        values::{
            Field,
            holes::{self, ANY, DIRS, NAME, STAR},
        },
    },
    analysis::git::Repository,
    paths::{self, Follow},
    ports::{FileKind, Files},
    programs::{Output, Paths, Value},
    settings::Platform,
};

impl Interpreter<'_> {
    /// Standard input, if the command itself has made it. No file on the disk is taken for a value: it may be a secret,
    /// and may change before it is read.
    pub fn input_text(&self) -> Option<Rc<str>> {
        match &self.frame.input {
            Input::Nothing => None,
            Input::Text(text) => Some(text.clone()),
            Input::File(path) => self.disk.written(&self.real(&path.text, Follow::All)?).map(Rc::from),
        }
    }

    pub fn program_path(&self, program: &Field) -> String {
        holes::absolute("/usr/bin", &program.text) + "\n"
    }

    pub(super) fn output(&mut self, run: &Run) -> String {
        let Run { state, invocation, .. } = run;
        let line = match &invocation.output {
            Output::Paths(Paths { roots, .. })
                if invocation.program == "mktemp" && !invocation.has("-p -t --tmpdir") =>
            {
                self.temp_path(&run.joined(roots, "/"), run)
            }
            // Below the top of the work tree, the short status has paths that begin with `..`.
            Output::Paths(_)
                if invocation.has("-s --short")
                    && run.title() == "git status"
                    && *state.dir != self.project_root(&state.dir) =>
            {
                ANY.into()
            }
            Output::ProgramDir => format!("{ANY}/bin"),
            Output::Report if run.fields[1..].iter().all(|word| word.text.split('=').all(holes::stays_below)) => {
                format!("{DIRS}/{NAME}:{NAME}: {ANY}")
            }
            Output::Report => ANY.into(),
            Output::Unknown => return self.filtered(run).unwrap_or_else(|| format!("{ANY}\n")),
            Output::Paths(paths) => return self.found_paths(paths, run),
            Output::Names(operands) => {
                return operands.iter().map(|&operand| self.listed_names(&run.field(operand), run)).collect();
            }
            Output::InputLines => return self.lines_read(run),
            Output::TempPath => {
                let dir =
                    self.variable("TMPDIR", state).and_then(|dir| dir.at(Some(0))).unwrap_or_else(|| "/tmp".into());
                self.temp_path(&holes::absolute(&dir, "tmp.XXXXXX"), run)
            }
            Output::Settings => ":".into(),
            Output::Plain if run.title() == "uname" && run.fields[1..].iter().all(|word| word.text == "-s") => {
                if self.scope.platform == Platform::Darwin { "Darwin" } else { "Linux" }.into()
            }
            Output::Plain => NAME.into(),
            Output::CurrentDir => state.dir.to_string(),
            Output::ProjectRoot if invocation.has("--show-toplevel") => self.project_root(&state.dir),
            Output::ProjectRoot if invocation.has("--show-cdup") => self.project_root(&state.dir) + "/",
            Output::ProjectRoot if invocation.has("--git-path") => {
                // Hooks and objects can be set to lie elsewhere.
                let name = run.fields.last().map(|name| &name.text).filter(|name| !name.contains(['/', ANY]));
                let name = name.filter(|name| !matches!(name.as_str(), "hooks" | "objects" | ".."));
                self.git_dir(run).zip(name).map_or(ANY.into(), |(dir, name)| format!("{dir}/{name}"))
            }
            Output::ProjectRoot => self.git_dir(run).unwrap_or_else(|| ANY.into()),
            Output::Dirname => return run.each_operand(&|path| holes::dirname(&path.text)),
            Output::Basename => match &invocation.operands[..] {
                [path, suffix] if !invocation.has("-a --multiple -s --suffix") => {
                    stem(&run.field(*path).text, &run.field(*suffix).text)
                }
                _ => {
                    let suffix = run.value_of("-s --suffix").unwrap_or_default();
                    return run.each_operand(&|path| stem(&path.text, &suffix));
                }
            },
            Output::RealPath => {
                let absolute = |path: &Field| holes::absolute(&state.dir, &path.text);
                return run.each_operand(&|path| self.real_path(path, state).unwrap_or_else(|| absolute(path)));
            }
            Output::ProgramPath(program) => return self.program_path(&run.field(*program)),
        };
        line + "\n"
    }

    pub(super) fn found_paths(&self, paths: &Paths, run: &Run) -> String {
        let below = paths.roots.iter().flat_map(|&root| self.paths_below(&self.path(root, run), &paths.names, run));
        below.map(|path| path + "\n").collect()
    }

    /// The paths below `root` whose names match any of `names`.
    pub(super) fn paths_below(&self, root: &Field, names: &[Value], run: &Run) -> Vec<String> {
        if self.kind(root, &run.state) == Some(FileKind::File) {
            return vec![root.text.clone()];
        }
        let below = |name: &str| format!("{}/{DIRS}/{name}", root.text.trim_end_matches('/'));
        let named = names.iter().map(|&name| holes::from_pattern(paths::name(&run.field(name).text)));
        if names.is_empty() { vec![below(&STAR.to_string())] } else { named.map(|name| below(&name)).collect() }
    }

    /// `ls` prints a file as it was given, and of a folder the names in it.
    fn listed_names(&self, operand: &Field, run: &Run) -> String {
        match self.kind(operand, &run.state) {
            _ if run.invocation.has("-d --directory") => format!("{}\n", operand.text),
            Some(FileKind::Dir) => format!("{STAR}\n"),
            None if operand.text == "." || operand.text.ends_with('/') => format!("{STAR}\n"),
            _ => format!("{}\n", operand.text),
        }
    }

    /// A made-up name serves as well as the real one, and lets later steps find what was put there.
    fn temp_path(&mut self, template: &str, run: &Run) -> String {
        let path = format!("{template}{}", self.disk.serial());
        if let Some(real) = self.real_path(&Field::new(path.as_str()), &run.state) {
            let is_dir = run.invocation.has("-d --directory");
            self.disk.put(&real, if is_dir { Node::Dir } else { Node::Text { text: String::new(), appended: false } });
        }
        path
    }

    fn git_dir(&self, run: &Run) -> Option<String> {
        let top = Some(self.project_root(&run.state.dir)).filter(|top| holes::is_exact(top))?;
        let Some(found) = Repository::discover(&top, self.scope, &self.disk) else { return Some(top + "/.git") };
        Some(if run.invocation.has("--git-common-dir") { found.common_dir } else { found.git_dir })
    }

    fn project_root(&self, dir: &str) -> String {
        let known = if holes::is_exact(dir) { Some(dir) } else { paths::parent(holes::known_start(dir)) };
        let Some(known) = known else { return ANY.into() };
        let is_root = |dir: &&str| self.disk.exists(&paths::join(dir, ".git"));
        let fallback = self.scope.protected_root(known).unwrap_or(known);
        paths::ancestors(known).find(is_root).unwrap_or(fallback).into()
    }
}

impl Run<'_> {
    /// One line for each operand.
    fn each_operand(&self, line: &dyn Fn(&Field) -> String) -> String {
        self.invocation.operands.iter().map(|&operand| line(&self.field(operand)) + "\n").collect()
    }
}

fn stem(path: &str, suffix: &str) -> String {
    let name = holes::basename(path);
    name.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(&name).into()
}
