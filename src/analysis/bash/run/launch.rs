//! From a command's first word to the program that it starts.

use super::{Run, scripts::UNSEEN_FUNCTIONS};
use crate::{
    analysis::bash::{
        interpreter::{Input, Interpreter},
        values::{
            Field, State,
            holes::{self, ANY},
        },
    },
    effects::Doubt,
    paths,
    ports::Files,
    programs::{self, Arg, Command, Lookup, Output},
};

/// What handing one word to a program counts as.
const WORD_WORK: usize = 8;

impl Interpreter<'_> {
    /// Runs a program that is not part of the shell, and gives what it prints.
    pub fn launch(&mut self, fields: &[Field], lookup: Lookup, state: &State) -> String {
        let printed = self.nested(|this| {
            let name = fields.first().filter(|_| this.spend(WORD_WORK * fields.len()))?;
            this.begin_step(fields);
            this.load_libraries(state);
            // A file of the project's may bear a known program's name. Both meanings then count.
            let namesake = this.find_on_own_path(name, state).or_else(|| this.just_written(name, state));
            let printed = namesake.as_ref().map(|file| this.execute(file, fields, state));
            this.launch_listed(fields, state)
                .or_else(|| printed.unwrap_or_else(|| this.launch_unlisted(fields, lookup, state)))
        });
        match printed.flatten() {
            Some(printed) => printed,
            None if state.output.is_some() => format!("{ANY}\n"),
            None => String::new(),
        }
    }

    pub(super) fn launch_wrapped(&mut self, command: &Command, run: &mut Run) {
        let words = run.words(&command.words);
        // Whoever writes `npx --yes` expects that the package may be missing, however well known it is.
        let may_fetch = command.lookup == Lookup::ProjectOrFetch && run.invocation.has("-y --yes");
        if may_fetch && words.first().is_some_and(|name| !self.is_installed(&name.text, &run.state)) {
            self.install(&run.state);
        }
        let printed = match &command.feed {
            Some(feed) => self.scoped(|this| this.launch_fed(words, command.lookup, feed, run)),
            None => self.launch(words, command.lookup, &run.state),
        };
        run.printed += &printed;
    }

    /// A script that is handed to its interpreter may be in the table: `node node_modules/.bin/tsc`, `php artisan`.
    pub(super) fn launch_as_tool(&mut self, script: &Field, arguments: &[Field], state: &State) {
        let path = holes::absolute(".", &script.text);
        if path.contains("bin/") || matches!(paths::name(&path), "manage.py" | "artisan") {
            self.nested(|this| this.launch_listed(&[&[Field::new(path)], arguments].concat(), state));
        }
    }

    /// `None` if the table does not describe the program.
    fn launch_listed(&mut self, fields: &[Field], state: &State) -> Option<String> {
        let mut args: Vec<_> = fields.iter().map(Field::arg).collect();
        // `$JAVA_HOME/bin/java` is no less java than the one on PATH is.
        if let Some(path) = fields[0].text.strip_prefix(ANY)
            && let Some((_, name)) = path.rsplit_once("/bin/").or_else(|| path.rsplit_once("/.bin/"))
        {
            args[0] = Arg { text: name, complete: holes::is_exact(name) && !name.contains('/') };
        }
        let input = if let Input::Text(text) = &self.frame.input { Some(&**text) } else { None };
        let invocation = programs::describe(&args, input.filter(|text| holes::is_exact(text)))?;
        let mut run =
            Run { fields, args: &args, invocation: &invocation, state: state.clone(), printed: String::new() };
        self.carry_out(&mut run);
        // A wrapper prints what its command does, and `find -exec` its own paths too.
        let prints_own = state.output.is_some() && (run.printed.is_empty() || invocation.output != Output::Unknown);
        let own = if prints_own { self.output(&run) } else { String::new() };
        Some(run.printed + &own)
    }

    fn launch_unlisted(&mut self, fields: &[Field], lookup: Lookup, state: &State) -> Option<String> {
        let name = &fields[0];
        // To `npx`, `owner/name` is a package.
        let is_path = match lookup {
            Lookup::ProjectOrFetch => name.text.starts_with(['/', '.']),
            _ => name.text.contains('/') && !name.text.starts_with(['@', ANY]),
        };
        if is_path {
            return self.execute(name, fields, state);
        }
        match lookup {
            _ if name.exact().is_none() => self.doubt(Doubt::Dynamic, &name.shown()),
            _ if name.text.is_empty() => {}
            Lookup::Path if !state.has_option(UNSEEN_FUNCTIONS) => return self.launch_unknown(fields, state),
            Lookup::ProjectOrFetch if !self.is_installed(&name.text, state) => self.install(state),
            _ => self.run_unread(&name.text, &fields[1..], state),
        }
        None
    }

    /// The host's `PATH` may lead into the project, as with an active virtualenv. Or the name may tell the kind.
    fn launch_unknown(&mut self, fields: &[Field], state: &State) -> Option<String> {
        let name = &fields[0].text;
        let dirs = self.scope.env.get("PATH").filter(|_| state.get("PATH").is_none());
        let dirs = dirs.into_iter().flat_map(|dirs| dirs.split(':'));
        let mut own =
            dirs.filter(|dir| self.scope.contains(&self.scope.workspace, dir)).map(|dir| paths::join(dir, name));
        if let Some(file) = own.find(|file| !self.scope.covers_home() && self.disk.stat(file).is_some()) {
            return self.execute(&Field::new(file), fields, state);
        }
        let Some(family) = programs::family_of(name) else {
            self.doubt(Doubt::Program, name);
            return None;
        };
        self.launch_listed(&[&[Field::new(family)], &fields[1..]].concat(), state)
    }

    fn is_installed(&self, name: &str, state: &State) -> bool {
        let folder = if name.starts_with('@') { "node_modules" } else { "node_modules/.bin" };
        let has_it = |dir| self.disk.exists(&paths::join(dir, &format!("{folder}/{name}")));
        paths::ancestors(holes::known_start(&state.dir)).any(has_it)
    }

    fn just_written(&self, name: &Field, state: &State) -> Option<Field> {
        let path = (self.disk.serial() > 0 && name.text.contains('/')).then(|| self.real_path(name, state))??;
        self.disk.written(&path).map(|_| name.clone())
    }
}
