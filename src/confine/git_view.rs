//! What git makes of a hidden file: whether it ignores it, tracks it, or has its very contents.

use std::cell::OnceCell;

use memchr::memmem;

use crate::{
    analysis::git,
    paths::{self, glob},
    ports::{FileKind, Files},
    settings::Scope,
    store::Blob,
};

const LONGEST_FILE: usize = 1 << 20;
const LONGEST_INDEX: usize = 64 << 20;

pub struct GitView<'a> {
    scope: &'a Scope,
    files: &'a dyn Files,
    top: Option<&'a str>,
    index: OnceCell<Option<Vec<u8>>>,
}

impl<'a> GitView<'a> {
    pub fn new(scope: &'a Scope, files: &'a dyn Files) -> Self {
        let top = paths::ancestors(&scope.workspace).find(|dir| files.exists(&paths::join(dir, ".git")));
        Self { scope, files, top, index: OnceCell::new() }
    }

    pub fn tracks(&self, path: &str) -> bool {
        self.index_has(path, &|name| match self.files.kind(path) {
            Some(FileKind::Dir) => Some([name, b"/"].concat()),
            _ => Some([&[name.len() as u8], name, b"\0"].concat()),
        })
    }

    /// Whether the repository has the file as it is now, so that git would show it to any code that asks.
    pub fn holds_copy_of(&self, path: &str) -> bool {
        self.index_has(path, &|name| {
            let blob = Blob::of(&self.files.read(path, LONGEST_FILE)?);
            Some([&blob.id.0[..], &(name.len() as u16).to_be_bytes(), name, b"\0"].concat())
        })
    }

    /// Of the lines of the ignore files, the nearest and last that matches decides.
    pub fn ignores(&self, path: &str) -> bool {
        let Self { scope, files, top, .. } = *self;
        let by = |file: &str, dir: &str| verdict(&files.read_text(file, LONGEST_FILE)?, paths::relative(path, dir)?);
        let own = paths::ancestors(path).skip(1).find_map(|dir| by(&paths::join(dir, ".gitignore"), dir));
        let shared = || {
            let excludes = git::git_dirs(scope, files).into_iter().map(|dir| paths::join(&dir, "info/exclude"));
            excludes.chain([self.users_ignore_file()]).find_map(|file| by(&file, top?))
        };
        own.or_else(shared).unwrap_or(false)
    }

    fn users_ignore_file(&self) -> String {
        let settings = self.files.read_text(&self.scope.absolute("~/.gitconfig"), LONGEST_FILE).unwrap_or_default();
        let mut settings = settings.lines().rev().filter_map(|line| line.split_once('='));
        let named = settings.find(|(key, _)| key.trim().eq_ignore_ascii_case("excludesFile"));
        self.scope.absolute(named.map_or("~/.config/git/ignore", |(_, file)| file.trim().trim_matches('"')))
    }

    /// The index has each file's blob id, the length of its path from the top, that path and a zero byte.
    fn index_has(&self, path: &str, entry: &dyn Fn(&[u8]) -> Option<Vec<u8>>) -> bool {
        let index = self.index.get_or_init(|| {
            let dir = git::git_dirs(self.scope, self.files).into_iter().next()?;
            self.files.read(&paths::join(&dir, "index"), LONGEST_INDEX)
        });
        let entry = self.top.and_then(|top| paths::relative(path, top)).and_then(|name| entry(name.as_bytes()));
        index.as_ref().zip(entry).is_some_and(|(index, entry)| memmem::find(index, &entry).is_some())
    }
}

fn verdict(ignore_file: &str, path: &str) -> Option<bool> {
    ignore_file.lines().rev().find_map(|line| {
        let pattern = line.trim().trim_start_matches('!').trim_start_matches("**/").trim_end_matches('/');
        let matches = match pattern.contains('/') {
            true => paths::ancestors(path).any(|part| glob::matches(pattern.trim_start_matches('/'), part)),
            false => path.split('/').any(|name| glob::matches(pattern, name)),
        };
        matches.then_some(!line.starts_with('!'))
    })
}
