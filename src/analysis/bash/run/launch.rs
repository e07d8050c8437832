//! From a command's first word to the program that it starts, and the commands that programs start in turn.

use super::Run;
use crate::{
    analysis::bash::{
        interpreter::{Input, Interpreter},
        values::{
            Field, State,
            holes::{self, ANY},
        },
    },
    effects::{Action, Doubt, Purpose},
    paths,
    ports::Files,
    programs::{self, Command, Feed, Items, Lookup, Output, Value},
};

/// A command with a placeholder is followed for each item, up to as many. More are covered by one text.
const MOST_ITEMS: usize = 64;

impl Interpreter<'_> {
    /// Runs a program that is not part of the shell, and gives what it prints.
    pub fn launch(&mut self, fields: &[Field], lookup: Lookup, state: &State) -> String {
        let printed = self.nested(|this| {
            let name = fields.first().filter(|_| this.spend(8 * fields.len()))?;
            this.begin_step(fields);
            this.run_hooks(state);
            let on_own_path = this.find_on_own_path(name, state);
            if let Some(file) = &on_own_path {
                this.execute(file, fields, state);
            }
            let args: Vec<_> = fields.iter().map(Field::arg).collect();
            let input = if let Input::Text(text) = &this.frame.input { Some(text.clone()) } else { None };
            let Some(invocation) = programs::describe(&args, input.as_deref().filter(|text| holes::is_exact(text)))
            else {
                return on_own_path.is_none().then(|| this.launch_unlisted(fields, lookup, state)).flatten();
            };
            this.check_impostor(fields, state);
            let mut run =
                Run { fields, args: &args, invocation: &invocation, state: state.clone(), printed: String::new() };
            this.carry_out(&mut run);
            // A wrapper prints what its command does, and `find -exec` its own paths too.
            let prints_own = state.output.is_some() && (run.printed.is_empty() || invocation.output != Output::Unknown);
            let own = if prints_own { this.output(&run) } else { String::new() };
            Some(run.printed + &own)
        });
        printed.flatten().or_else(|| state.output.as_ref().map(|_| format!("{ANY}\n"))).unwrap_or_default()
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
            Lookup::Path => self.doubt(Doubt::Program, &name.text),
            Lookup::ProjectOrFetch if !self.is_installed(&name.text, state) => {
                self.emit(Action::network(Purpose::Install))
            }
            _ => self.run_opaque(&fields[1..], state),
        }
        None
    }

    /// Project code, of whose arguments nothing is known but that it may open them.
    pub(super) fn run_opaque(&mut self, arguments: &[Field], state: &State) {
        arguments.iter().for_each(|argument| self.mention(argument, state));
        self.run_code(state);
    }

    fn is_installed(&self, name: &str, state: &State) -> bool {
        let folder = if name.starts_with('@') { "node_modules" } else { "node_modules/.bin" };
        let has_it = |dir| self.disk.stat(&paths::join(dir, &format!("{folder}/{name}"))).is_some();
        paths::ancestors(holes::known_start(&state.dir)).any(has_it)
    }

    /// A file that the command has just put in place is not the program whose name it bears.
    fn check_impostor(&mut self, fields: &[Field], state: &State) {
        if fields[0].text.contains('/')
            && self.real_path(&fields[0], state).is_some_and(|path| self.disk.written(&path).is_some())
        {
            self.execute(&fields[0], fields, state);
        }
    }

    pub(super) fn launch_wrapped(&mut self, command: &Command, run: &mut Run) {
        let words = run.words(&command.words);
        let printed = match &command.feed {
            Some(feed) => self.scoped(|this| this.launch_fed(words, command.lookup, feed, run)),
            None => self.launch(words, command.lookup, &run.state),
        };
        run.printed += &printed;
    }

    /// `xargs` and `find -exec`.
    fn launch_fed(&mut self, words: &[Field], lookup: Lookup, feed: &Feed, run: &Run) -> String {
        let listed = match &feed.items {
            Items::Stdin => self.input_text().map_or(ANY.into(), |text| text.replace(['\'', '"'], "")),
            Items::Paths(paths) => self.found_paths(paths, run),
            Items::Unknown => ANY.into(),
        };
        if feed.items == Items::Stdin {
            self.frame.input = Input::Nothing;
        }
        let splits_at_spaces =
            feed.items == Items::Stdin && feed.placeholder.is_none() && !run.invocation.has("-0 --null -d");
        let items =
            listed.split(|letter| matches!(letter, '\n' | '\0') || splits_at_spaces && matches!(letter, ' ' | '\t'));
        let items: Vec<&str> = items.filter(|item| !item.is_empty()).collect();
        self.spend(listed.len());
        let Some(placeholder) =
            feed.placeholder.map(|value: Value| run.field(value).text).filter(|text| !text.is_empty())
        else {
            let appended = items
                .iter()
                .map(|&item| Field { text: item.into(), written: item.contains(ANY).then(|| "<its input>".into()) });
            return self.launch(&words.iter().cloned().chain(appended).collect::<Vec<_>>(), lookup, &run.state);
        };
        self.frame.is_fed = true;
        let summary = (items.len() > MOST_ITEMS || items.is_empty()).then(|| holes::cover_paths(&items));
        let mut printed = String::new();
        for item in summary.as_deref().map_or(items, |summary| vec![summary]) {
            let (mut state, mut item) = (run.state.clone(), item.to_owned());
            if feed.in_item_folder {
                state.dir = holes::tidy(&holes::absolute(&state.dir, &holes::dirname(&item))).into();
                item = format!("./{}", holes::basename(&item));
            }
            if !self.spend(
                words.iter().map(|word| word.text.len() + word.text.matches(&placeholder).count() * item.len()).sum(),
            ) {
                break;
            }
            let fill = |word: &Field| match word.text.contains(&placeholder) && !holes::is_exact(&item) {
                true => Field { text: word.text.replace(&placeholder, &item), written: Some(word.shown().into()) },
                false => word.with(word.text.replace(&placeholder, &item)),
            };
            printed += &self.launch(&words.iter().map(fill).collect::<Vec<_>>(), lookup, &state);
        }
        printed
    }
}
