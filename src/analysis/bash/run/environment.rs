//! Variables that change what programs do. Only those that the command itself sets are looked at.

use super::Run;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{Field, State, holes},
    },
    effects::{Access, Change},
    ports::FileKind,
};

/// Their values are commands that some program runs. Git's own are left to its analysis.
const COMMANDS: [&str; 12] = [
    "PAGER",
    "MANPAGER",
    "EDITOR",
    "VISUAL",
    "LESSOPEN",
    "LESSCLOSE",
    "BROWSER",
    "SSH_ASKPASS",
    "SUDO_ASKPASS",
    "RUSTC_WRAPPER",
    "RSYNC_RSH",
    "PROMPT_COMMAND",
];
/// The shell expands these as it prints them.
const PROMPTS: [&str; 4] = ["PS0", "PS1", "PS2", "PS4"];
/// They put other code into any program.
const LIBRARIES: [&str; 3] = ["LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES"];
/// Builds write their results there.
const OUTPUT_DIRS: [&str; 4] = ["CARGO_TARGET_DIR", "GOBIN", "DESTDIR", "CARGO_INSTALL_ROOT"];

impl Interpreter<'_> {
    /// Judges a command as it is stored, since there is no telling which program will run it.
    pub fn note_hook(&mut self, name: &str, state: &mut State) {
        let (is_command, is_prompt) = (COMMANDS.contains(&name), PROMPTS.contains(&name));
        let Some(value) = state.text(name).filter(|_| is_command || is_prompt).map(String::from) else { return };
        if is_prompt {
            self.template(&value, state);
            return;
        }
        // An editor or wrapper that is unknown may never be started, so only what the command plainly does counts.
        let code = value.trim_start_matches(['|', '-']);
        if code.contains([' ', '/', ';', '$']) {
            self.leniently(true, |this| {
                this.scoped(|this| this.run_shell_text(code, &[], &State { output: None, ..state.clone() }))
            });
        }
    }

    /// `env -i` and `env -u NAME`.
    pub(super) fn unset_variables(&self, run: &mut Run) {
        if run.invocation.has("-i --ignore-environment") {
            run.state.variables = Default::default();
        }
        for flag in run.invocation.flags.iter().filter(|flag| matches!(&*flag.name, "-u" | "--unset")) {
            if let Some(name) = flag.value {
                run.state.replace(&run.field(name).text, None);
            }
        }
    }

    pub(super) fn load_libraries(&mut self, state: &State) {
        for library in LIBRARIES.iter().filter_map(|name| state.text(name)).filter(|library| !library.is_empty()) {
            self.read(&Field::new(library), Access::Load, state);
            self.run_code(state);
        }
    }

    pub(super) fn write_output_dirs(&mut self, state: &State) {
        for dir in OUTPUT_DIRS
            .iter()
            .filter_map(|name| state.get(name))
            .filter(|dir| dir.exported)
            .filter_map(|dir| dir.at(Some(0)))
        {
            self.write(&Field::new(dir), Change::Tree, state);
        }
    }

    /// `make install PREFIX=…`. With `DESTDIR`, the prefix lies below that.
    pub(super) fn write_install_dir(&mut self, arguments: &[Field], state: &State) {
        let value = |setting: &&str| {
            arguments
                .iter()
                .rev()
                .find_map(|word| Some(word.with(word.text.strip_prefix(setting).filter(|dir| !dir.is_empty())?)))
        };
        let installs = arguments.iter().any(|word| word.text.ends_with("install"))
            && !arguments.iter().any(|word| word.text == "-n");
        if let Some(dir) = ["DESTDIR=", "PREFIX=", "prefix="].iter().find_map(value).filter(|_| installs) {
            self.write(&dir, Change::Tree, state);
        }
    }

    /// The file that `name` means if the command has put one of the project's folders on `PATH`.
    pub(super) fn find_on_own_path(&self, name: &Field, state: &State) -> Option<Field> {
        let dirs = state.text("PATH").filter(|_| !name.text.contains('/'))?.split(':');
        let inherited: Vec<_> = self.scope.env.get("PATH").map_or(Vec::new(), |path| path.split(':').collect());
        let is_added = |dir: &&str| !inherited.contains(dir);
        let mut files = dirs
            .filter(is_added)
            .take(32)
            .map(|dir| Field::new(holes::absolute(if dir.is_empty() { "." } else { dir }, &name.text)));
        files.find(|file| self.kind(file, state) == Some(FileKind::File) && self.is_projects(file, state))
    }
}
