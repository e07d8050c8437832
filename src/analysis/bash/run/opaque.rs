//! Project code, whose doings cannot be read off the command.

use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{Field, State, holes},
    },
    effects::{Access, Action, Change, Purpose},
    paths,
    ports::FileKind,
    programs::{self, Lookup},
};

/// How the names of flags for a program's results begin or end, in lower case and without dashes.
const OUTPUT_STARTS: [&str; 7] = ["out", "soutput", "doutput", "dest", "exportfile", "distpath", "saveto"];
const OUTPUT_ENDS: [&str; 7] = ["outdir", "output", "outputdir", "outputfile", "profdir", "reportpath", "reportfile"];
/// How the names of programs begin that set variables for another.
const WRAPPER_NAMES: [&str; 7] = ["with-", "withenv", "dotenv", "env-run", "env-exec", "run-with", "run-in-"];

impl Interpreter<'_> {
    pub(super) fn run_opaque(&mut self, arguments: &[Field], state: &State) {
        arguments.iter().for_each(|argument| self.mention(argument, state));
        self.write_outputs(arguments, state);
        self.mention_services(arguments);
        self.run_code(state);
    }

    /// A tool or script whose text is not at hand.
    pub(super) fn run_unread(&mut self, name: &str, arguments: &[Field], state: &State) {
        self.run_opaque(arguments, state);
        self.launch_if_wrapper(name, arguments, state);
    }

    /// What is named like `with-env` is there to start its arguments.
    pub(super) fn launch_if_wrapper(&mut self, name: &str, arguments: &[Field], state: &State) {
        let name = paths::name(name).to_ascii_lowercase().replace(['_', ':'], "-");
        if !WRAPPER_NAMES.iter().any(|start| name.starts_with(start)) {
            return;
        }
        let has_flags = arguments.first().is_some_and(|first| first.text.starts_with('-'));
        let start = match has_flags {
            true => arguments.iter().position(|word| word.text == "--").map(|dashes| dashes + 1),
            false => arguments.iter().position(|word| !word.text.contains('=')),
        };
        let command = start.and_then(|start| arguments.get(start..)).unwrap_or_default();
        if command.first().and_then(Field::exact).is_some_and(|program| !program.starts_with('-')) {
            self.launch(command, Lookup::Project, state);
        }
    }

    /// A program that is given `--output ~/report.html` is taken at its word.
    pub(super) fn write_outputs(&mut self, arguments: &[Field], state: &State) {
        if arguments.last().is_some_and(|last| last.text == "--help") {
            return;
        }
        for (index, word) in arguments.iter().enumerate().filter(|(_, word)| word.text.starts_with('-')) {
            let (flag, path) = match word.text.split_once('=') {
                Some((flag, path)) => (flag, Some(path)),
                None => (&*word.text, arguments.get(index + 1).and_then(Field::exact)),
            };
            // These have other meanings too, but hardly with a path in the home folder.
            let is_likely = |path: &str| matches!(flag, "-o" | "--to") && self.scope.contains(&self.scope.home, path);
            let leads_out = |path: &&str| holes::is_exact(path) && !holes::stays_below(path);
            if let Some(path) = path.filter(|path| leads_out(path) && (is_output_flag(flag) || is_likely(path))) {
                self.write(&Field::new(path), Change::Tree, state);
            }
        }
    }

    pub(super) fn run_code(&mut self, state: &State) {
        self.emit(Action::RunCode { dir: self.here(state) });
        self.write_output_dirs(state);
        self.contact_addresses(state);
    }

    /// Where a setting lets it run, an install changes the manifests and dependencies of the project that it is in.
    pub(super) fn install(&mut self, state: &State) {
        self.emit(Action::network(Purpose::Install));
        let root = self.scope.protected_root(holes::known_start(&state.dir)).unwrap_or(&state.dir);
        self.write(&Field::new(format!("{root}/{}", holes::DIRS)), Change::Tree, state);
    }

    /// Code that has been read in full may run anywhere: its writes outside are findings of their own.
    pub(super) fn run_inline_code(&mut self, state: &State) {
        let here = self.here(state);
        let is_own = here.bound().is_some_and(|dir| self.is_own(dir));
        self.emit(if is_own { Action::RunCode { dir: here } } else { self.code_in_workspace() });
    }

    /// Whether `path` lies in the workspace, or elsewhere where the agent may write.
    pub(super) fn is_own(&self, path: &str) -> bool {
        let scope = self.scope;
        scope.contains(&scope.workspace, path) || scope.protected_root(path).or(scope.temp_root(path)).is_some()
    }

    /// A word that a program is given. It only matters if it is a hidden file or an address.
    pub(super) fn mention(&mut self, word: &Field, state: &State) {
        let is_flag = word.text.starts_with('-');
        let value = word.with(if is_flag { word.text.split_once('=').unwrap_or_default().1 } else { &word.text });
        if programs::scheme_of(&value.text).is_some() {
            return self.mention_address(&value);
        }
        let could_be_file = value.exact().is_some_and(|text| text.contains(['.', '/', '_']) && !text.contains('\n'));
        if could_be_file && self.kind(&value, state) != Some(FileKind::Dir) {
            self.read(&value, Access::Load, state);
        }
    }
}

fn is_output_flag(flag: &str) -> bool {
    let name = flag.replace(['-', '_'], "").to_ascii_lowercase();
    // `--expected-output` names a file to compare with.
    OUTPUT_STARTS.iter().any(|start| name.starts_with(start))
        || OUTPUT_ENDS.iter().any(|end| name.ends_with(end)) && !name.starts_with("expect")
}
