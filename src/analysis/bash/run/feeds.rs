//! Commands that get further arguments at run time, from `xargs` or `find -exec`.

use super::Run;
use crate::{
    analysis::bash::{
        interpreter::{Input, Interpreter},
        values::{
            Field, State,
            holes::{self, ANY},
        },
    },
    programs::{Feed, Items, Lookup},
};

/// A command with a placeholder is followed for each item, up to as many. More are covered by one text.
const MOST_ITEMS: usize = 64;

impl Interpreter<'_> {
    pub(super) fn launch_fed(&mut self, words: &[Field], lookup: Lookup, feed: &Feed, run: &Run) -> String {
        let mut items = self.items(feed, run);
        let Some(placeholder) = feed.placeholder.map(|value| run.field(value).text).filter(|text| !text.is_empty())
        else {
            let appended =
                items.into_iter().map(|text| Field { written: text.contains(ANY).then(|| "<its input>".into()), text });
            return self.launch(&words.iter().cloned().chain(appended).collect::<Vec<_>>(), lookup, &run.state);
        };
        self.frame.is_fed = true;
        if items.len() > MOST_ITEMS || items.is_empty() {
            items = vec![holes::cover_paths(&items.iter().map(String::as_str).collect::<Vec<_>>())];
        }
        let uses: usize = words.iter().map(|word| word.text.matches(&placeholder).count()).sum();
        let length: usize = words.iter().map(|word| word.text.len()).sum();
        let mut printed = String::new();
        for item in items {
            if !self.spend(uses.saturating_mul(item.len()).saturating_add(length)) {
                break;
            }
            let (item, state) =
                if feed.in_item_folder { enter_folder(&item, &run.state) } else { (item, run.state.clone()) };
            let fill = |word: &Field| {
                let text = word.text.replace(&placeholder, &item);
                Field { written: (!holes::is_exact(&text)).then(|| word.shown().into()), text }
            };
            printed += &self.launch(&words.iter().map(fill).collect::<Vec<_>>(), lookup, &state);
        }
        printed
    }

    fn items(&mut self, feed: &Feed, run: &Run) -> Vec<String> {
        let listed = match &feed.items {
            Items::Stdin => self.input_text().map_or(ANY.into(), |text| text.replace(['\'', '"'], "")),
            Items::Paths(paths) => self.found_paths(paths, run),
            Items::Unknown => ANY.into(),
        };
        self.spend(listed.len());
        let is_input = feed.items == Items::Stdin;
        if is_input {
            self.frame.input = Input::Nothing;
        }
        let has_delimiter = run.invocation.has("-d --delimiter");
        let splits_at_spaces = is_input && feed.placeholder.is_none() && !run.invocation.has("-0 --null");
        let is_separator = |letter| match letter {
            '\n' | '\0' => true,
            ' ' | '\t' => splits_at_spaces,
            ',' | ':' | ';' | '|' => has_delimiter,
            _ => false,
        };
        listed.split(is_separator).filter(|item| !item.is_empty()).map(String::from).collect()
    }
}

/// The item and the state for `find -execdir`.
fn enter_folder(item: &str, state: &State) -> (String, State) {
    let dir = holes::tidy(&holes::absolute(&state.dir, &holes::dirname(item))).into();
    (format!("./{}", holes::basename(item)), State { dir, ..state.clone() })
}
