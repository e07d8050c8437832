//! Scans Python, JavaScript, TypeScript, Ruby, Perl, PHP, Go and Lua.
//!
//! The code is walked once, as if every branch were taken, with values that are only partly known. Functions are
//! walked where they are called, so an imported module counts for what is used of it. What a library's function does
//! comes from a table.

mod bindings;
mod calls;
mod commands;
mod cursor;
mod deeds;
mod definitions;
mod disk;
mod expressions;
mod imports;
mod library;
mod modules;
mod names;
mod network;
mod strings;
mod syntax;
mod tokens;
mod value;

use std::{rc::Rc, sync::OnceLock};

use cursor::{Cursor, Origin, Unit};
use library::Library;
use modules::Modules;
use names::Frame;
use rustc_hash::{FxHashMap, FxHashSet};
use tokens::Kind;
use value::{Arguments, Function, Value};

use super::{Arg, Context, Entry, Finding, Found, Language, finding::HOLE};
use crate::{
    effects::{Action, Doubt, Source},
    paths,
};

/// Expressions within expressions, counted through calls and imports.
const MOST_DEPTH: usize = 128;
/// The tokens that may be walked again, for functions that are called with other arguments.
const REPEAT_BUDGET: usize = 200_000;
/// Roughly the bytes that may be copied while values are worked out. Only code made to blow up gets near it.
const WORK_BUDGET: usize = 64 << 20;

struct Scan<'a> {
    context: &'a Context<'a>,
    /// The words that the code is given.
    args: &'a [Arg<'a>],
    is_inline: bool,
    library: &'static Library,
    findings: Vec<Finding>,
    frames: Vec<Frame>,
    modules: Modules,
    /// The program's working folder, which it can change.
    dir: Value,
    home: Value,
    /// The names of the functions and modules that stand-ins have replaced.
    mocked: FxHashSet<String>,
    network_is_faked: bool,
    /// What each function gave back when it was last walked, by its unit's address and its first token.
    results: FxHashMap<(*const Unit, usize), Value>,
    /// Keeps those addresses from being used again.
    units: Vec<Rc<Unit>>,
    /// What the function that is being walked gives back.
    returned: Value,
    /// The entry's functions. A framework may call any of them.
    entry_functions: Vec<Rc<Function>>,
    /// How many calls of imported functions are under way.
    imported_calls: usize,
    repeat_budget: usize,
    work_budget: usize,
    depth: usize,
}

pub(super) fn scan(language: Language, entry: Entry, args: &[Arg], context: &Context) -> Vec<Finding> {
    let Some(library) = library_of(language) else { return Vec::new() };
    let mut scan = Scan::new(library, matches!(entry, Entry::Inline(_)), args, context);
    match entry {
        Entry::Inline(text) => scan.run_inline(text),
        Entry::File(path) => scan.run_file(path),
        Entry::Module(name) => scan.run_module(name),
    }
    // Callers tend to come after what they call, and they know its arguments.
    while let Some(function) = scan.entry_functions.pop() {
        if let Some(class) = function.class {
            scan.construct(class, &Arguments::default());
        }
        scan.invoke(&function, &Arguments::default());
    }
    if scan.work_budget == 0 {
        let what = format!("the code is nested deeper than {MOST_DEPTH} levels, or takes too much work to read");
        scan.findings.push(Found::Action(Action::unknown(Doubt::Limit, what)).into());
    }
    scan.findings
}

/// The strings in `text` that could be paths. Those that follow the home folder are also given joined, from `~`.
pub fn path_literals(language: Language, text: &str) -> Vec<String> {
    let Some(library) = library_of(language) else { return Vec::new() };
    let unit = Unit::new(text, Origin::default(), library);
    let mut cursor = Cursor::new(&unit, unit.all(), 0);
    let (mut literals, mut below_home) = (Vec::new(), None);
    while !cursor.is_done() {
        if cursor.ends_statement() || below_home.as_ref().is_some_and(|path: &String| path.len() > 256) {
            below_home = None;
        }
        if matches!(cursor.kind(), Kind::Text { .. }) {
            let literal = cursor.take_text();
            below_home = below_home
                .map(|dir| if literal.is_empty() { dir } else { format!("{dir}/{}", literal.trim_start_matches('/')) });
            literals.extend(below_home.clone().into_iter().chain([literal]));
        } else if matches!(cursor.take_word(), "homedir" | "HOME") {
            below_home = Some("~".into());
        }
    }
    literals.retain(|text| text.contains(['.', '/']) && !text.contains(['\n', HOLE]) && text.len() < 4096);
    literals
}

fn library_of(language: Language) -> Option<&'static Library> {
    static LIBRARIES: [OnceLock<Library>; 7] = [const { OnceLock::new() }; 7];
    let (index, dialect) = match language {
        Language::Python => (0, &library::PYTHON),
        Language::JavaScript => (1, &library::JAVASCRIPT),
        Language::Ruby => (2, &library::RUBY),
        Language::Perl => (3, &library::PERL),
        Language::Php => (4, &library::PHP),
        Language::Go => (5, &library::GO),
        Language::Lua => (6, &library::LUA),
        Language::Shell | Language::Sed | Language::Awk | Language::Patch => return None,
    };
    Some(LIBRARIES[index].get_or_init(|| Library::new(dialect)))
}

impl<'a> Scan<'a> {
    fn new(library: &'static Library, is_inline: bool, args: &'a [Arg<'a>], context: &'a Context<'a>) -> Self {
        let known = |text: Option<&str>| text.map_or(Value::Unknown, Value::text);
        Self {
            context,
            args,
            is_inline,
            library,
            findings: Vec::new(),
            frames: Vec::new(),
            modules: Modules::new(library.dialect, context),
            dir: known(context.dir),
            home: known(context.exported("HOME").unwrap_or(Some(&context.scope.home))),
            mocked: FxHashSet::default(),
            network_is_faked: false,
            results: FxHashMap::default(),
            units: Vec::new(),
            returned: Value::Unknown,
            entry_functions: Vec::new(),
            imported_calls: 0,
            repeat_budget: REPEAT_BUDGET,
            work_budget: WORK_BUDGET,
            depth: 0,
        }
    }

    fn syntax(&self) -> &'static syntax::Syntax {
        self.library.dialect.syntax
    }

    /// `path` made absolute, if that can be done.
    fn absolute(&self, path: &str) -> Option<String> {
        if path.starts_with('/') {
            Some(paths::join("/", path))
        } else {
            Some(paths::join(self.dir.exact_text()?, path))
        }
    }

    fn is(&self, language: Language) -> bool {
        self.syntax().language == language
    }

    /// Whether the work may be done. Once the budget is used up the scan ends, and the code is refused.
    fn spend(&mut self, work: usize) -> bool {
        self.work_budget = self.work_budget.saturating_sub(work);
        self.work_budget > 0
    }

    fn report(&mut self, site: &Site, what: Found) {
        if !self.spend(self.findings.len() * 8) || self.findings.iter().any(|finding| finding.what == what) {
            return;
        }
        let source = Source {
            file: site.unit.origin.path.clone(),
            line: site.unit.line_of(site.token),
            excerpt: format!("{}(…)", site.name),
            scanned: true,
        };
        self.findings.push(Finding { what, source: Some(source) });
    }
}

/// A call in the code.
struct Site<'u> {
    unit: &'u Rc<Unit>,
    token: usize,
    frame: value::FrameId,
    /// What is called, by its library's name for it.
    name: &'u str,
}

impl<'u> Cursor<'u> {
    fn site(&self, name: &'u str) -> Site<'u> {
        Site { unit: self.unit, token: self.at.min(self.end), frame: self.frame, name }
    }
}
