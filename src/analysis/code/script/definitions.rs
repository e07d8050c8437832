//! Functions and classes. Their bodies are marked off here, and walked when they are called.

use std::{ops::Range, rc::Rc};

use super::{
    Language, Scan,
    cursor::Cursor,
    syntax::{Blocks, Keyword},
    tokens::Kind,
    value::{Function, Value},
};

/// How far a type may reach before the brace or arrow that follows it.
const LONGEST_TYPE: usize = 64;

impl Scan<'_> {
    /// Defines the functions of a file whose language lets them be called before they are written.
    pub(super) fn hoist_functions(&mut self, mut cursor: Cursor) {
        while !cursor.is_done() && self.syntax().blocks == Blocks::Braces {
            if cursor.eat(Kind::Keyword(Keyword::Function)) { drop(self.function(&mut cursor)) } else { cursor.skip() }
        }
    }

    pub(super) fn function(&mut self, cursor: &mut Cursor) -> Value {
        cursor.eat_word("*");
        if cursor.kind_at(1) == Kind::Dot {
            cursor.at += 2;
        }
        let name = matches!(cursor.kind(), Kind::Name | Kind::Keyword(_)).then(|| cursor.take_word());
        skip_type_arguments(cursor);
        let parameters = if cursor.kind() == Kind::Open(b'(') { cursor.enter().range() } else { 0..0 };
        let body = match self.syntax().blocks {
            Blocks::Braces if skip_to_body(cursor) => cursor.enter().range(),
            Blocks::Braces => return Value::Unknown,
            Blocks::Indentation => {
                let start = cursor.at;
                cursor.skip_indented();
                cursor.since(start)
            }
        };
        let function = self.new_function(cursor, parameters, body);
        if let Some(name) = name {
            self.define(cursor.frame, name, function.clone());
        }
        function
    }

    pub(super) fn lambda(&mut self, cursor: &mut Cursor) -> Value {
        let start = cursor.at;
        cursor.skip_to(&[Kind::Colon]);
        let parameters = cursor.since(start);
        self.short_function(cursor, parameters)
    }

    pub(super) fn arrow_function(&mut self, cursor: &mut Cursor) -> Option<Value> {
        if !self.is(Language::JavaScript) {
            return None;
        }
        let mut ahead = cursor.clone();
        let parameters = match ahead.kind() {
            Kind::Name if ahead.kind_at(1) == Kind::Arrow => {
                ahead.at += 1;
                ahead.since(cursor.at)
            }
            Kind::Open(b'(') => ahead.enter().range(),
            _ => return None,
        };
        if ahead.kind() == Kind::Colon && cursor.previous() != Kind::Question {
            let limit = ahead.end.min(ahead.at + LONGEST_TYPE);
            let mut return_type = Cursor { end: limit, ..ahead };
            return_type.skip_to(&[Kind::Arrow, Kind::Assign]);
            ahead.at = return_type.at;
        }
        (ahead.kind() == Kind::Arrow).then(|| {
            *cursor = ahead;
            self.short_function(cursor, parameters)
        })
    }

    /// A function whose body follows the arrow or colon that is here.
    fn short_function(&mut self, cursor: &mut Cursor, parameters: Range<usize>) -> Value {
        cursor.at += 1;
        let start = cursor.at;
        if cursor.kind() == Kind::Open(b'{') {
            let body = cursor.enter().range();
            return self.new_function(cursor, parameters, body);
        }
        // The body of `a => b => c => …` would be searched once for each arrow.
        cursor.skip_to(&[Kind::Comma]);
        let body = cursor.since(start);
        if self.spend(body.len()) { self.new_function(cursor, parameters, body) } else { Value::Unknown }
    }

    /// JavaScript's `static async name(…) { … }`, in a class or an object.
    pub(super) fn method<'u>(&mut self, cursor: &mut Cursor<'u>) -> Option<(&'u str, Value)> {
        if !self.is(Language::JavaScript) {
            return None;
        }
        let in_class = self.frames[cursor.frame].is_class;
        let mut ahead = cursor.clone();
        let modifiers = ["public", "private", "protected", "override", "static", "async", "get", "set", "*"];
        for modifier in modifiers {
            if ahead.kind_at(1) != Kind::Open(b'(') {
                ahead.eat_word(modifier);
            }
        }
        let name = ahead.word();
        if !(in_class || ahead.kind() == Kind::Name || name == "delete") {
            return None;
        }
        ahead.skip();
        skip_type_arguments(&mut ahead);
        let parameters = (ahead.kind() == Kind::Open(b'(')).then(|| ahead.enter().range())?;
        let body = skip_to_body(&mut ahead).then(|| ahead.enter().range())?;
        *cursor = ahead;
        Some((name, self.new_function(cursor, parameters, body)))
    }

    fn new_function(&mut self, cursor: &Cursor, parameters: Range<usize>, body: Range<usize>) -> Value {
        let frame = &self.frames[cursor.frame];
        let class = frame.is_class.then_some(cursor.frame);
        // Only in Ruby does a method see the others by their bare names.
        let outer = frame.outer.filter(|_| frame.is_class && !self.is(Language::Ruby));
        let outer = outer.unwrap_or(cursor.frame);
        let function = Rc::new(Function { unit: cursor.unit.clone(), parameters, body, outer, class });
        if cursor.unit.origin.level == 0 {
            self.entry_functions.push(function.clone());
        }
        Value::Function(function)
    }

    pub(super) fn class(&mut self, cursor: &mut Cursor) -> Value {
        let name = (cursor.kind() == Kind::Name && cursor.word() != "extends").then(|| cursor.take_word());
        let is_indented = self.syntax().blocks == Blocks::Indentation;
        let is_declaration = match cursor.kind() {
            Kind::Assign | Kind::Colon | Kind::Comma => name.is_some(),
            _ => true,
        };
        if !is_declaration {
            return Value::Unknown;
        }
        let class = self.new_frame(Some(cursor.frame));
        self.frames[class].is_class = true;
        let bases = match cursor.kind() {
            Kind::Open(b'(') => self.arguments(cursor.enter()).positional,
            _ if cursor.eat_word("extends") || (is_indented && cursor.eat_word("<")) => {
                vec![self.look_up(cursor.word(), cursor)]
            }
            _ => Vec::new(),
        };
        for base in bases.iter().rev().filter(|base| matches!(base, Value::Object(_))) {
            self.adopt(class, base, cursor);
        }
        if let Some(name) = name {
            self.define(cursor.frame, name, Value::Object(class));
        }
        if is_indented {
            let start = cursor.at;
            cursor.skip_indented();
            self.statements(Cursor::new(cursor.unit, cursor.since(start), class));
        } else {
            cursor.skip_to(&[Kind::Open(b'{')]);
            if skip_to_body(cursor) {
                self.braces(Cursor { frame: class, ..cursor.enter() });
            }
        }
        Value::Object(class)
    }
}

/// Moves past TypeScript's `<…>` if a parenthesis follows it.
pub fn skip_type_arguments(cursor: &mut Cursor) {
    if cursor.kind() != Kind::Operator || cursor.word() != "<" {
        return;
    }
    let mut ahead = Cursor { end: cursor.end.min(cursor.at + LONGEST_TYPE), ..*cursor };
    while !ahead.is_done() {
        if ahead.word() == ">" && ahead.kind_at(1) == Kind::Open(b'(') {
            return cursor.at = ahead.at + 1;
        }
        ahead.skip();
    }
}

/// Moves past a return type to the brace of a body, if there is one.
pub fn skip_to_body(cursor: &mut Cursor) -> bool {
    let mut ahead = cursor.clone();
    if ahead.kind() == Kind::Colon || ahead.word() == "use" {
        let mut expects_type = false;
        for _ in 0..LONGEST_TYPE {
            if ahead.ends_statement() || (ahead.kind() == Kind::Open(b'{') && !expects_type) {
                break;
            }
            expects_type = matches!(ahead.word(), ":" | "<" | "|" | "&" | "," | "=>");
            ahead.skip();
        }
    }
    ahead.eat(Kind::Newline);
    let found = ahead.kind() == Kind::Open(b'{');
    if found {
        *cursor = ahead;
    }
    found
}
