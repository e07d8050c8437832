//! What names and members stand for.

use rustc_hash::FxHashMap;

use super::{
    HOLE, Language, Scan,
    cursor::Cursor,
    library::{ANY, Does, ENVIRONMENT, GLOBAL, Known, TEXT},
    value::{FrameId, MOST_ITEMS, UNKNOWN_TEXT, Value, few, row},
};
use crate::{analysis::code::finding::with_hole, paths};

const MOST_ENCLOSING_FRAMES: usize = 32;

/// The names of a module, a call, a class or a map.
#[derive(Default)]
pub struct Frame {
    pub names: FxHashMap<String, Value>,
    pub outer: Option<FrameId>,
    pub is_class: bool,
}

impl Scan<'_> {
    pub(super) fn new_frame(&mut self, outer: Option<FrameId>) -> FrameId {
        self.frames.push(Frame { outer, ..Frame::default() });
        self.frames.len() - 1
    }

    pub(super) fn define(&mut self, frame: FrameId, name: &str, value: Value) {
        self.frames[frame].names.insert(name.into(), value);
    }

    /// In JavaScript and Perl, a name that is not declared anew is that of an enclosing frame.
    pub(super) fn assign(&mut self, frame: FrameId, name: &str, value: Value) {
        let reaches_out = (self.is(Language::JavaScript) || self.is(Language::Perl)) && !self.frames[frame].is_class;
        self.define(self.declaring_frame(frame, name).filter(|_| reaches_out).unwrap_or(frame), name, value);
    }

    fn declaring_frame(&self, innermost: FrameId, name: &str) -> Option<FrameId> {
        let frames = std::iter::successors(Some(innermost), |&frame| self.frames[frame].outer);
        frames.take(MOST_ENCLOSING_FRAMES).find(|&frame| self.frames[frame].names.contains_key(name))
    }

    pub(super) fn own(&self, frame: FrameId, name: &str) -> Option<Value> {
        self.frames[frame].names.get(name).cloned()
    }

    /// Gives `frame` every name of `source`: a base class, or a module after `import *`.
    pub(super) fn adopt(&mut self, frame: FrameId, source: &Value, cursor: &Cursor) {
        match source {
            Value::Object(source) if self.spend(self.frames[*source].names.len() * 64) => {
                let names = self.frames[*source].names.clone();
                self.frames[frame].names.extend(names.into_iter().filter(|(name, _)| name != "__name__"));
            }
            Value::Library(owner) if self.spend(4096) => {
                for name in self.library.members_of(owner) {
                    let member = self.member(source, name, cursor);
                    self.define(frame, name, member);
                }
            }
            _ => {}
        }
    }

    pub(super) fn look_up(&self, name: &str, cursor: &Cursor) -> Value {
        match self.declaring_frame(cursor.frame, name).and_then(|frame| self.own(frame, name)) {
            Some(value) => self.unless_mocked(name, value),
            None => self.library_member(GLOBAL, name, cursor),
        }
    }

    /// A method of a string or a list comes as a [`Value::Call`] that still needs its receiver.
    pub(super) fn member(&self, owner: &Value, name: &str, cursor: &Cursor) -> Value {
        let method = |owner| self.library.member(owner, name).map(|does| Value::Call(does, name.into()));
        let found = match owner {
            Value::Object(frame) => match self.own(*frame, name) {
                Some(value) => Some(self.unless_mocked(name, value)),
                None => self.entries(*frame, name),
            },
            Value::Call(Does::Service | Does::Database, _) => Some(owner.clone()),
            Value::Library(owner) | Value::Call(_, owner) => Some(self.library_member(owner, name, cursor)),
            Value::Text(_) | Value::List(_) => {
                return match name {
                    "parent" => owner.map(&dirname),
                    "parents" => ancestors(owner),
                    "href" | "pathname" => owner.clone(),
                    _ => method(TEXT).unwrap_or_default(),
                };
            }
            Value::File(_) if name == "extractall" || name.starts_with("to_") && method(ANY).is_some() => None,
            Value::File(_) | Value::Decoded => Some(owner.clone()),
            Value::Function(_) | Value::Unknown => None,
        };
        let is_itself = matches!(name, "default" | "new" | "call");
        found
            .filter(Value::is_known)
            .or_else(|| is_itself.then(|| owner.clone()))
            .or_else(|| method(ANY))
            .unwrap_or_default()
    }

    /// What a map's `items`, `keys` and `values` give.
    fn entries(&self, map: FrameId, method: &str) -> Option<Value> {
        let item: fn(&String, &Value) -> String = match method {
            _ if self.frames[map].is_class => return None,
            "items" => |key, value| row(&[key.clone(), value.as_item()]),
            "keys" => |key, _| key.clone(),
            "values" => |_, value| value.as_item(),
            _ => return None,
        };
        Some(Value::list(few(self.frames[map].names.iter().map(|(key, value)| item(key, value)), MOST_ITEMS)))
    }

    pub(super) fn set_member(&mut self, owner: &Value, name: &str, value: Value) {
        match owner {
            Value::Object(frame) => self.define(*frame, name, value),
            Value::Library(owner) if **owner == *ENVIRONMENT => {
                if name == "HOME" {
                    self.home = value;
                }
            }
            Value::Library(_) => {
                self.mocked.insert(name.into());
            }
            _ => {}
        }
    }

    pub(super) fn variable(&self, name: &str) -> Value {
        match (name, self.context.exported(name)) {
            ("HOME", _) => self.home.clone(),
            ("PWD", _) => self.dir.clone(),
            (_, Some(Some(value))) => Value::text(value),
            _ => Value::Unknown,
        }
    }

    fn unless_mocked(&self, name: &str, value: Value) -> Value {
        let is_mocked = matches!(value, Value::Function(_) | Value::Object(_)) && self.mocked.contains(name);
        if is_mocked { Value::Unknown } else { value }
    }

    fn library_member(&self, owner: &str, name: &str, cursor: &Cursor) -> Value {
        let does = self.library.member(owner, name);
        if does.is_none() && owner == ENVIRONMENT {
            return self.variable(name);
        }
        if does.is_none() && owner == GLOBAL && !self.library.is_owner(name) {
            return Value::Unknown;
        }
        let full_name = if owner == GLOBAL { name.into() } else { format!("{owner}.{name}") };
        match does {
            Some(Does::Is(_)) if self.mocked.contains(name) => Value::Unknown,
            Some(Does::Is(known)) => self.known(known, cursor),
            Some(does) => Value::Call(does, full_name.into()),
            None if self.library.is_owner(&full_name) => Value::Library(full_name.into()),
            None => Value::Unknown,
        }
    }

    fn known(&self, known: Known, cursor: &Cursor) -> Value {
        let file = || cursor.unit.origin.path.as_deref().map_or(Value::Unknown, Value::text);
        match known {
            Known::Home => self.home.clone(),
            Known::TempDir => Value::text("/tmp"),
            Known::WorkingDir => self.dir.clone(),
            Known::ThisFile => file(),
            Known::ThisDir => file().map(&dirname),
            Known::Arguments => {
                let program_names = match self.syntax().language {
                    Language::Ruby | Language::Perl => 0,
                    Language::JavaScript if !self.is_inline => 2,
                    _ => 1,
                };
                let words = self.args.iter().take(MOST_ITEMS).map(with_hole);
                Value::list(std::iter::repeat_n(UNKNOWN_TEXT.into(), program_names).chain(words).collect())
            }
            Known::Library(name) => Value::Library(name.into()),
            Known::Text(text) => Value::text(text),
        }
    }
}

pub fn dirname(path: &str) -> String {
    match paths::parent(path) {
        _ if paths::name(path).contains(HOLE) => UNKNOWN_TEXT.into(),
        Some(parent) => parent.into(),
        None => ".".into(),
    }
}

fn ancestors(path: &Value) -> Value {
    let above = |path| paths::ancestors(path).skip(1).take(16).map(String::from).collect();
    path.exact_text().map_or(Value::Unknown, |path| Value::list(above(path)))
}
