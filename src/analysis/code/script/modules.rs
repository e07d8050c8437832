//! Finds the entry and the project's own modules on the disk, and walks each once.

use rustc_hash::FxHashMap;

use super::{
    Language, Scan, Site,
    cursor::{Cursor, Origin, Unit},
    library::{Dialect, GLOBAL},
    value::{FrameId, Value},
};
use crate::{
    analysis::code::{Context, Finding, read_source},
    effects::Access,
    paths::{self, Follow},
    ports::FileKind,
};

const MOST_LEVELS: usize = 3;
/// The bytes that are read of deeper imports beside the entry, and of the rest at each level of imports. They are counted apart,
/// so that a large package cannot crowd out a helper.
const BYTES_BY_LEVEL: [usize; MOST_LEVELS + 1] = [512 << 10, 1 << 20, 256 << 10, 64 << 10];
/// What a file counts for at least, which bounds their number.
const LEAST_FILE_BYTES: usize = 4 << 10;
const MOST_LOOKUPS: usize = 2000;
const MOST_ROOTS: usize = 16;

const INSTALLED: [&str; 5] = ["node_modules", "site-packages", "dist-packages", "gems", ".yarn"];
const ROOT_VARIABLES: [&str; 3] = ["PYTHONPATH", "PERL5LIB", "RUBYLIB"];

pub struct Modules {
    /// Where modules are looked for by name, best first.
    roots: Vec<String>,
    entry_dir: Option<String>,
    /// By path without a suffix. `None` if there is no such module.
    seen: FxHashMap<String, Option<Value>>,
    bytes_left: [usize; MOST_LEVELS + 1],
}

pub struct NamedModule {
    pub value: Value,
    /// Its path without a suffix, if it is the project's own.
    pub stem: Option<String>,
}

impl Modules {
    pub fn new(dialect: &Dialect, context: &Context) -> Self {
        let workspace = &context.scope.workspace;
        let roots = dialect.module_roots.iter().map(|root| paths::join(workspace, root)).collect();
        let mut modules = Self { roots, entry_dir: None, seen: FxHashMap::default(), bytes_left: BYTES_BY_LEVEL };
        let given = ROOT_VARIABLES.iter().filter_map(|name| context.exported(name)?).flat_map(|list| list.split(':'));
        for root in given {
            modules.add_root(paths::join(context.dir.unwrap_or(workspace), root));
        }
        modules
    }

    pub fn add_root(&mut self, root: String) {
        if self.roots.len() < MOST_ROOTS && !self.roots.contains(&root) {
            self.roots.insert(0, root);
        }
    }

    pub fn is_beside_entry(&self, origin: &Origin) -> bool {
        origin.path.as_deref().and_then(paths::parent) == self.entry_dir.as_deref()
    }
}

impl Scan<'_> {
    pub(super) fn run_inline(&mut self, text: &str) {
        self.start_in(self.context.dir);
        let frame = self.new_frame(None);
        self.walk_unit(text, Origin::default(), frame);
    }

    pub(super) fn run_file(&mut self, path: &str) {
        let stem = self.spelt_for_caller(path).and_then(|path| self.real(&path));
        let Some((path, _)) = stem.and_then(|stem| self.find_file(&stem, &["", "/__main__.py"])) else { return };
        self.start_in(paths::parent(&path));
        self.walk_entry(path);
    }

    /// `python -m name`, or a module that another interpreter is told to load first.
    pub(super) fn run_module(&mut self, name: &str) {
        self.start_in(self.context.dir);
        let unit = Unit::new("", Origin::default(), self.library);
        let site = Site { unit: &unit, token: 0, frame: self.new_frame(None), name: "import" };
        if !self.is(Language::Python) {
            self.specified_module(&name.replace("::", "/"), &site);
            return;
        }
        if let Some((package, _)) = name.rsplit_once('.') {
            self.named_module(package, &site);
        }
        let stems = self.modules.roots.iter().map(|root| paths::join(root, &name.replace('.', "/")));
        if let Some((path, _)) = stems.into_iter().find_map(|stem| self.find_file(&stem, &["/__main__.py"])) {
            self.walk_entry(path);
        }
    }

    fn start_in(&mut self, dir: Option<&str>) {
        self.modules.entry_dir = dir.map(String::from);
        if let Some(dir) = dir.filter(|_| !self.library.dialect.module_roots.is_empty()) {
            self.modules.roots.retain(|root| root != dir);
            self.modules.add_root(dir.into());
        }
    }

    fn walk_entry(&mut self, path: String) {
        match read_source(&path, self.context.files) {
            Ok(text) => {
                let frame = self.new_frame(None);
                self.walk_unit(&text, Origin { path: Some(path), ..Origin::default() }, frame);
            }
            Err(too_large) => self.findings.push(Finding::from(too_large)),
        }
    }

    /// Gives what the code exports.
    fn walk_unit(&mut self, text: &str, origin: Origin, frame: FrameId) -> Value {
        let unit = Unit::new(text, origin, self.library);
        self.units.push(unit.clone());
        let module = self.new_frame(None);
        if self.is(Language::JavaScript) {
            self.define(module, "exports", Value::Object(frame));
            self.define(frame, "exports", Value::Object(frame));
            self.define(frame, "module", Value::Object(module));
        }
        let cursor = Cursor::new(&unit, unit.all(), frame);
        self.hoist_functions(cursor.clone());
        self.statements(cursor);
        self.own(module, "exports").unwrap_or(Value::Object(frame))
    }

    /// A module with a dotted name, as in Python and Perl. The packages above it are imported on the way.
    pub(super) fn named_module(&mut self, name: &str, site: &Site) -> NamedModule {
        let parts: Vec<&str> = name.split('.').filter(|part| !part.is_empty()).take(32).collect();
        let dots = name.bytes().take_while(|&byte| byte == b'.').count();
        let mut found = NamedModule { value: Value::Unknown, stem: None };
        if dots > 0 {
            found.stem =
                site.unit.origin.path.as_deref().and_then(|path| paths::ancestors(path).nth(dots)).map(String::from);
            if let Some(package) = found.stem.as_ref().filter(|_| parts.is_empty()) {
                found.value = self.local_module(package, site).unwrap_or_default();
            }
        } else if let Some(top) = parts.first() {
            let mut roots = self.modules.roots.clone().into_iter();
            found.stem = roots.find(|root| self.local_module(&paths::join(root, top), site).is_some());
        }
        for part in &parts {
            let Some(stem) = &mut found.stem else { break };
            *stem = paths::join(stem, part);
            let module = self.local_module(stem, site).unwrap_or_default();
            if let Value::Object(package) = std::mem::replace(&mut found.value, module.clone()) {
                self.frames[package].names.entry((*part).into()).or_insert(module);
            }
        }
        // In a library's own repository, the table knows better what its functions do.
        if dots == 0 && (found.stem.is_none() || self.library.is_owner(name)) {
            found.value = self.library_module(name);
        }
        found
    }

    /// A module that is given by a string: a path, or the name of a package.
    pub(super) fn specified_module(&mut self, specifier: &str, site: &Site) -> Value {
        let is_path = specifier.starts_with(['.', '/']);
        let own_dir = site.unit.origin.path.as_deref().and_then(paths::parent).or(self.context.dir);
        let mut dirs = self.modules.roots.clone();
        if is_path || !dirs.is_empty() {
            dirs.splice(0..0, own_dir.map(String::from));
        }
        let local = dirs.iter().find_map(|dir| self.local_module(&paths::join(dir, specifier), site));
        if let Some(dir) = own_dir.filter(|_| is_path && !matches!(local, Some(Value::Object(_) | Value::Function(_))))
        {
            self.read(&Value::text(paths::join(dir, specifier)), Access::Load, site);
        }
        if matches!(specifier, "dotenv/config" | "dotenv/load") {
            self.dotenv(Value::Unknown, site);
        }
        let name = specifier.trim_start_matches("node:").trim_start_matches("npm:").replace(['/', ':'], ".");
        local.unwrap_or_else(|| self.library_module(&name))
    }

    fn library_module(&self, name: &str) -> Value {
        match name {
            "builtins" => Value::Library(GLOBAL.into()),
            _ if name != GLOBAL && self.library.is_owner(name) => Value::Library(name.into()),
            _ => Value::Unknown,
        }
    }

    /// The project's module at this path, which may lack its suffix. One that is not read is [`Value::Unknown`].
    pub(super) fn local_module(&mut self, stem: &str, site: &Site) -> Option<Value> {
        if let Some(seen) = self.modules.seen.get(stem) {
            return seen.clone();
        }
        if self.modules.seen.len() >= MOST_LOOKUPS {
            return None;
        }
        let frame = self.new_frame(None);
        let Some((path, size)) = self.find_file(stem, &[]) else {
            // A folder is a package even without a file of its own.
            let is_package = !self.is(Language::JavaScript) && self.context.files.kind(stem) == Some(FileKind::Dir);
            return self.modules.seen.entry(stem.into()).or_insert(is_package.then_some(Value::Object(frame))).clone();
        };
        let origin = Origin { path: Some(path), level: site.unit.origin.level + 1, lines_before: 0 };
        let Some(text) = self.read_module(&origin, size) else { return Some(Value::Unknown) };
        self.modules.seen.insert(stem.into(), Some(Value::Object(frame)));
        let exports = self.walk_unit(&text, origin, frame);
        self.modules.seen.insert(stem.into(), Some(exports.clone()));
        Some(exports)
    }

    /// Walks a file whose text is evaluated, and says whether it could.
    pub(super) fn include_file(&mut self, path: &str, site: &Site) -> bool {
        let Some((path, size)) = self.absolute(path).and_then(|path| self.find_file(&path, &[""])) else {
            return false;
        };
        let origin = Origin { path: Some(path), level: site.unit.origin.level + 1, lines_before: 0 };
        self.read_module(&origin, size).map(|text| self.walk_unit(&text, origin, site.frame)).is_some()
    }

    fn read_module(&mut self, origin: &Origin, size: usize) -> Option<String> {
        let path = origin.path.as_deref().filter(|path| !path.ends_with(".json") && !path.ends_with(".css"))?;
        let level = if self.modules.is_beside_entry(origin) && origin.level > 1 { 0 } else { origin.level };
        let left = self.modules.bytes_left.get_mut(level).filter(|_| origin.level <= MOST_LEVELS)?;
        *left = left.checked_sub(size.max(LEAST_FILE_BYTES))?;
        self.context.files.read_text(path, size)
    }

    /// The real path and size of the file for `stem`, trying `suffixes` before the language's own.
    fn find_file(&self, stem: &str, suffixes: &[&str]) -> Option<(String, usize)> {
        // TypeScript imports `a.ts` as `a.js`.
        let typed = [("js", "ts"), ("js", "tsx"), ("mjs", "mts"), ("cjs", "cts")]
            .into_iter()
            .filter_map(|(plain, typed)| Some(format!("{}.{typed}", stem.strip_suffix(plain)?.strip_suffix('.')?)));
        let suffixed =
            suffixes.iter().chain(self.library.dialect.module_suffixes).map(|suffix| [stem, suffix].concat());
        suffixed.chain(typed).find_map(|path| {
            self.context.files.kind(&path)?;
            let real = self.real(&path)?;
            let inside = paths::relative(&real, &self.context.scope.workspace).unwrap_or(&real);
            let is_installed = inside.split('/').any(|folder| INSTALLED.contains(&folder));
            let stat = self.context.files.stat(&real).filter(|stat| stat.kind == FileKind::File && !is_installed)?;
            Some((real, usize::try_from(stat.size).unwrap_or(usize::MAX)))
        })
    }

    fn real(&self, path: &str) -> Option<String> {
        paths::resolve(self.context.files, &self.context.scope.workspace, path, Follow::All)
    }
}
