//! The files that code opens, writes and removes.

use super::{
    HOLE, Scan, Site,
    network::connection_to,
    value::{Arguments, Value},
};
use crate::{
    analysis::code::{Found, Target},
    effects::{Access, Action, Change, Place},
    paths::{self, glob},
    ports::FileKind,
};

impl Scan<'_> {
    /// Some languages open a URL, or a pipe from a command, as they do a file.
    pub(super) fn open(&mut self, path: &Value, writes: bool, site: &Site) -> Value {
        let text = path.first_text();
        if ["http://", "https://", "ftp://", "s3://"].iter().any(|scheme| text.starts_with(scheme)) {
            self.connect(connection_to(text), site);
            return Value::Decoded;
        }
        match text.strip_prefix('|') {
            Some(command) => self.run(Value::text(command), &Arguments::default(), 0, site),
            None if writes => self.write(path, Change::InPlace, site),
            None => self.read(path, Access::Contents, site),
        }
        path.exact_text().map_or(Value::Unknown, |path| Value::File(path.into()))
    }

    pub(super) fn open_handle(&mut self, mode: &Value, arguments: &Arguments, site: &Site) {
        let mode = mode.first_text().trim();
        let is_pipe = mode.starts_with('|') || mode.ends_with('|');
        let target = match arguments.positional.get(2) {
            Some(target) => target.clone(),
            None => Value::text(mode.trim_matches(['<', '>', '+', '|', ' '])),
        };
        if is_pipe {
            self.run(target, arguments, 3, site);
        } else if !mode.contains('&') {
            self.open(&target, mode.starts_with(['>', '+']), site);
        }
    }

    pub(super) fn read(&mut self, path: &Value, access: Access, site: &Site) {
        // Inline code is the agent's own way to look at a file. A project's code takes in its settings.
        let access = if access == Access::Contents && site.unit.origin.path.is_some() { Access::Load } else { access };
        for text in path.texts().into_iter().filter(|text| is_path(text)) {
            let name = paths::name(text);
            if !text.contains(HOLE)
                && let Some(path) = self.spelt_for_caller(text)
            {
                self.report(site, Found::Read(Target::Path(path), access));
            } else if let Some(dir) = self.known_folder(text) {
                self.report(site, Found::Read(Target::Below(dir), access));
            }
            if text.contains(HOLE) && !name.contains(HOLE) {
                let place = Place::Unknown { word: text.replace(HOLE, "…"), name: Some(glob::escape(name).into()) };
                self.report(site, Found::Action(Action::Read { place, access }));
            }
        }
    }

    /// A path of which nothing is known is no finding: the code is taken to stay in the workspace, which is saved.
    pub(super) fn write(&mut self, path: &Value, change: Change, site: &Site) {
        for text in path.texts().into_iter().filter(|text| is_path(text)) {
            let target = match text.contains(HOLE) {
                true => self.known_folder(text).map(Target::Below),
                false => self.spelt_for_caller(text).map(Target::Path),
            };
            if let Some(target) = target {
                self.report(site, Found::Write(target, change));
            }
        }
    }

    /// Keeps `..`, whose meaning depends on links.
    pub(super) fn spelt_for_caller(&self, path: &str) -> Option<String> {
        if path.starts_with('/') { Some(path.into()) } else { Some(format!("{}/{path}", self.dir.exact_text()?)) }
    }

    /// The folder in which a partly known path lies, unless that is one where the code may do as it likes.
    fn known_folder(&self, path: &str) -> Option<String> {
        let (dir, _) = path.split(HOLE).next()?.rsplit_once('/').filter(|(dir, _)| !dir.is_empty())?;
        let (dir, scope) = (self.absolute(dir)?, self.context.scope);
        (scope.protected_root(&dir).is_none() && scope.temp_root(&dir).is_none()).then_some(dir)
    }

    /// What is copied to a folder lands inside it.
    pub(super) fn landing(&self, source: &Value, destination: &Value) -> Value {
        let dir = destination.exact_text().and_then(|dir| self.absolute(dir));
        let is_dir = dir.is_some_and(|dir| self.context.files.kind(&dir) == Some(FileKind::Dir));
        if is_dir {
            destination.combine(source, &|dir, source| format!("{dir}/{}", paths::name(source)))
        } else {
            destination.clone()
        }
    }

    /// Without a path, these libraries load `.env` only if there is one.
    pub(super) fn dotenv(&mut self, path: Value, site: &Site) {
        let default = self.absolute(".env").filter(|path| self.context.files.read(path, 1).is_some());
        let path = if matches!(path, Value::Text(_)) { path } else { Value::any_of(default) };
        self.read(&path, Access::Load, site);
    }
}

/// Not a file descriptor, and not the contents of a file.
fn is_path(text: &str) -> bool {
    text.len() < 4096 && !text.contains('\n') && !text.bytes().all(|byte| byte.is_ascii_digit() || byte == 0)
}
