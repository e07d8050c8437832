//! As much of a value as can be known without running anything.

use std::{cell::RefCell, ops::Range, rc::Rc};

use super::{HOLE, Unit, library::Does};

pub const UNKNOWN_TEXT: &str = "\0";

/// A list within a list is one text, with this between its items.
pub const CELL: &str = "\x1f";
/// The same, one level further in.
const INNER_CELL: &str = "\x1e";

/// What one value may hold, so that doubling it cannot fill the memory.
const LONGEST_TEXT: usize = 32 << 10;
const MOST_ALTERNATIVES: usize = 32;
pub const MOST_ITEMS: usize = 256;

pub type FrameId = usize;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Unknown,
    /// A string, number or path: any one of these.
    Text(Rc<[String]>),
    List(Rc<RefCell<Vec<String>>>),
    /// A module, class, instance or map.
    Object(FrameId),
    Function(Rc<Function>),
    /// A part of a library that the table describes, or something made by it: `requests.Session`.
    Library(Rc<str>),
    /// A library's function, and the name to report it by.
    Call(Does, Rc<str>),
    /// The file at this path, or what is in it.
    File(Rc<str>),
    /// Unpacked from base64 or the like, and so not meant to be read.
    Decoded,
}

pub struct Function {
    pub unit: Rc<Unit>,
    pub parameters: Range<usize>,
    pub body: Range<usize>,
    /// Where the names that it does not define are looked up.
    pub outer: FrameId,
    pub class: Option<FrameId>,
}

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub named: Vec<(String, Value)>,
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        let text = text.into();
        if text == UNKNOWN_TEXT { Self::Unknown } else { Self::Text(Rc::new([bounded(text)])) }
    }

    pub fn list(items: Vec<String>) -> Self {
        Self::List(Rc::new(RefCell::new(few(items, MOST_ITEMS))))
    }

    pub fn any_of(texts: impl IntoIterator<Item = String>) -> Self {
        let texts = few(texts, MOST_ALTERNATIVES);
        if texts.iter().all(|text| text == UNKNOWN_TEXT) { Self::Unknown } else { Self::Text(texts.into()) }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    /// Roughly the bytes that a copy of it takes.
    pub fn size(&self) -> usize {
        let of = |texts: &[String]| texts.iter().map(|text| text.len() + 16).sum();
        match self {
            Self::Text(texts) => of(texts),
            Self::List(items) => of(&items.borrow()),
            _ => 0,
        }
    }

    /// Each text that it may be. Never empty.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Text(texts) => texts.iter().map(String::as_str).collect(),
            _ => vec![UNKNOWN_TEXT],
        }
    }

    pub fn first_text(&self) -> &str {
        match self {
            Self::Text(texts) => texts.first().map_or(UNKNOWN_TEXT, String::as_str),
            _ => UNKNOWN_TEXT,
        }
    }

    pub fn exact_text(&self) -> Option<&str> {
        Some(self.first_text()).filter(|text| !text.contains(HOLE))
    }

    /// A list's items, or the value as a list of one.
    pub fn items(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.borrow().clone(),
            _ => self.first_text().split(CELL).map(String::from).collect(),
        }
    }

    pub fn as_item(&self) -> String {
        let Self::List(items) = self else { return self.first_text().into() };
        row(&items.borrow())
    }

    /// The item at `index` of a list, or of each list that a loop over a table gives.
    pub fn column(&self, index: usize) -> Self {
        if let Self::List(items) = self {
            return Self::any_of(items.borrow().get(index).cloned());
        }
        let rows = self.texts().into_iter().filter(|row| row.contains(CELL) || row.contains(HOLE));
        Self::any_of(rows.filter_map(|row| Some(row.split(CELL).nth(index)?.replace(INNER_CELL, CELL))))
    }

    /// What a loop over it gives.
    pub fn element(&self) -> Self {
        match self {
            Self::List(items) => Self::any_of(items.borrow().iter().cloned()),
            _ => Self::Unknown,
        }
    }

    pub fn map(&self, change: &dyn Fn(&str) -> String) -> Self {
        Self::any_of(self.texts().into_iter().map(|text| bounded(change(text))))
    }

    pub fn combine(&self, other: &Self, join: &dyn Fn(&str, &str) -> String) -> Self {
        let (lefts, rights) = (self.texts(), other.texts());
        Self::any_of(lefts.iter().flat_map(|left| rights.iter().map(move |right| bounded(join(left, right)))))
    }

    pub fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Decoded, _) | (_, Self::Decoded) => Self::Decoded,
            (Self::List(_), _) | (_, Self::List(_)) => Self::list([self.items(), other.items()].concat()),
            (Self::Text(_), _) | (_, Self::Text(_)) => self.combine(other, &|left, right| [left, right].concat()),
            _ => Self::Unknown,
        }
    }

    /// `a or b`, or the branches of a condition. What is known is kept.
    pub fn or(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Text(left), Self::Text(right)) => Self::any_of(left.iter().chain(right.iter()).cloned()),
            (Self::Unknown, _) => other,
            _ => self,
        }
    }

    /// Fills the `{}`, `{name}` and `%s` of a template.
    pub fn format(&self, fillers: &[String]) -> Self {
        self.map(&|template| {
            let (mut filled, mut rest, mut fillers) = (String::new(), template, fillers.iter());
            while let Some(start) = rest.find(['{', '%']).filter(|_| filled.len() <= LONGEST_TEXT) {
                let (before, field) = rest.split_at(start);
                let is_last =
                    |last: char| if field.starts_with('{') { last == '}' } else { last.is_ascii_alphabetic() };
                let Some(end) = field.find(is_last) else { break };
                filled += before;
                filled += fillers.next().filter(|_| end == 1).map_or(UNKNOWN_TEXT, String::as_str);
                rest = &field[end + 1..];
            }
            filled + rest
        })
    }
}

/// A list as an item of another.
pub fn row(items: &[String]) -> String {
    items.iter().map(|item| item.replace(CELL, INNER_CELL)).collect::<Vec<_>>().join(CELL)
}

/// `tail` below `head`. Unless `restarts`, an absolute tail is taken as a relative one, as Node's `path.join` does.
pub fn join_paths(head: &str, tail: &str, restarts: bool) -> String {
    if head.is_empty() || (restarts && tail.starts_with('/')) { tail.into() } else { format!("{head}/{tail}") }
}

/// As many of the texts as one value may hold.
pub fn few(texts: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut bytes = 0;
    texts
        .into_iter()
        .take(most)
        .take_while(|text| {
            let has_room = bytes < LONGEST_TEXT;
            bytes += text.len();
            has_room
        })
        .collect()
}

fn bounded(mut text: String) -> String {
    if text.len() > LONGEST_TEXT {
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        text.push(HOLE);
    }
    text
}

impl Arguments {
    pub fn of(positional: Vec<Value>) -> Self {
        Self { positional, named: Vec::new() }
    }

    pub fn at(&self, index: usize) -> Value {
        self.positional.get(index).cloned().unwrap_or_default()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }

    /// The positional arguments from `index` on, with lists spread out.
    pub fn words_from(&self, index: usize) -> Vec<String> {
        let words = self.positional.iter().skip(index);
        words
            .filter(|value| !matches!(value, Value::Object(_) | Value::Function(_)))
            .flat_map(Value::items)
            .take(MOST_ITEMS)
            .collect()
    }
}
