//! Follows the output of `git diff`, `git log -p` and `diff -r` from file to file.

use super::{hidden_names::HiddenNames, hits::without_count};

/// The first words of the lines between a file's first header and its first hunk.
const HEADERS: &str = "index new old deleted similarity dissimilarity rename copy mode Binary GIT";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Outside,
    Visible,
    Hidden,
}

/// Where in a diff the output is. A job keeps it from one read to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub section: Section,
    /// The width of what `git log --graph` draws before each line.
    graph: usize,
    /// Its lines have no marks, so only a new file or commit ends the section.
    is_unmarked: bool,
    /// The line before was `--- ` and a path that is not hidden.
    follows_visible: bool,
}

impl Position {
    /// Moves on by one line. True if that is the first of a file's section.
    pub fn advance(&mut self, line: &str, diffs_words: bool, names: &mut HiddenNames) -> bool {
        let line = undecorated(line);
        let graph = line.len() - line.trim_start_matches(['|', '/', '\\', '*', ' ', '_']).len();
        let is_drawn = graph == 0 || line.starts_with(['|', '*']) || self.section == Section::Outside;
        let header = Some(&line[graph..]).filter(|_| is_drawn || graph == self.graph);
        if let Some(paths) = header.and_then(|header| header.strip_prefix("diff -")) {
            *self = Self { section: section_of(paths, names), graph, is_unmarked: diffs_words, follows_visible: false };
            return true;
        }
        let text = line.get(self.graph..).unwrap_or_default();
        // Plain `diff -u` has no first header, and a filter may have dropped git's.
        let follows_visible = std::mem::take(&mut self.follows_visible);
        if let Some(path) = text.strip_prefix("--- ").or_else(|| text.strip_prefix("+++ ")) {
            match section_of(path.split('\t').next().unwrap_or_default(), names) {
                Section::Hidden if self.section == Section::Hidden => {}
                Section::Hidden => {
                    self.section = Section::Hidden;
                    return true;
                }
                _ if text.starts_with('-') => self.follows_visible = true,
                _ if follows_visible && self.section == Section::Hidden => self.section = Section::Visible,
                _ => {}
            }
        }
        self.is_unmarked |= self.section != Section::Outside && text.starts_with("GIT binary");
        let goes_on = if self.is_unmarked { !header.is_some_and(is_commit) } else { belongs_to_file(text) };
        if !goes_on {
            *self = Self::default();
        }
        false
    }
}

/// Without what `cat -n`, `cat -A`, `nl` and `grep -n` add.
fn undecorated(line: &str) -> &str {
    let unnumbered = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let padded = Some(without_count(line)).filter(|rest| line[..line.len() - rest.len()].ends_with('\t'));
    let line = padded.or(unnumbered.strip_prefix(':').filter(|_| unnumbered.len() < line.len())).unwrap_or(line);
    line.strip_suffix('$').unwrap_or(line)
}

fn section_of(paths: &str, names: &mut HiddenNames) -> Section {
    // Git puts a letter such as `a/` before each path, and does not quote one for having a space.
    let is_hidden = paths.split(' ').chain(paths.rsplit_once(" b/").map(|(_, path)| path)).any(|word| {
        let path = word.trim_matches('"');
        names.is_hidden(path) || path.get(1..2) == Some("/") && names.is_hidden(&path[2..])
    });
    if is_hidden { Section::Hidden } else { Section::Visible }
}

fn belongs_to_file(line: &str) -> bool {
    let is_range = line.bytes().all(|byte| b"0123456789,acd".contains(&byte));
    line.starts_with([' ', '+', '-', '@', '\\', '<', '>', '!', '*'])
        || is_range
        || line.split_once(' ').is_some_and(|(word, _)| HEADERS.split(' ').any(|header| header == word))
}

fn is_commit(line: &str) -> bool {
    let id = line.strip_prefix("commit ").unwrap_or(line).split(' ').next().unwrap_or_default();
    id.len() >= 7 && line.contains(' ') && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}
