//! Statements that give names a meaning: variables, functions and classes.

use std::{ops::Range, rc::Rc};

use super::{
    Scan,
    cursor::Cursor,
    syntax::{Blocks, Keyword},
    tokens::Kind,
    value::{Function, Value},
};

/// How far a type may reach before the brace or arrow that follows it.
const LONGEST_TYPE: usize = 64;

/// A condition that holds one of these is false in an imported module.
const ENTRY_TESTS: [&str; 7] = ["__main__", "main", "$0", "$PROGRAM_NAME", "argv", "isMain", "TYPE_CHECKING"];

impl Scan<'_> {
    /// `None` for a statement, after which no operator follows.
    pub(super) fn keyword(&mut self, keyword: Keyword, cursor: &mut Cursor) -> Option<Value> {
        if keyword == Keyword::Import && matches!(cursor.kind_at(1), Kind::Open(b'(') | Kind::Dot) {
            let word = cursor.take_word();
            return Some(self.look_up(word, cursor));
        }
        cursor.at += 1;
        match keyword {
            Keyword::Function => return Some(self.function(cursor)),
            Keyword::Lambda => return Some(self.lambda(cursor)),
            Keyword::Class => return Some(self.class(cursor)),
            Keyword::Type => skip_type_declaration(cursor),
            Keyword::Variable => self.declaration(cursor),
            Keyword::Import => self.import(cursor),
            Keyword::From => self.import_from(cursor),
            Keyword::Export => self.export(cursor),
            Keyword::Return => {
                let value = self.expression(cursor);
                self.returned = std::mem::take(&mut self.returned).or(value);
            }
            Keyword::For => self.loop_variables(cursor),
            Keyword::If if cursor.unit.origin.level > 0 => self.skip_if_only_for_entry(cursor),
            _ => {}
        }
        None
    }

    fn declaration(&mut self, cursor: &mut Cursor) {
        let mut pattern = cursor.clone();
        cursor.skip();
        if cursor.kind() == Kind::Colon {
            cursor.skip_to(&[Kind::Assign]);
        }
        let value = match cursor.eat(Kind::Assign) {
            true => self.expression(cursor),
            false if cursor.eat_word("of") => self.expression(cursor).element(),
            false => Value::Unknown,
        };
        self.bind(&mut pattern, &value);
    }

    fn loop_variables(&mut self, cursor: &mut Cursor) {
        if self.syntax().blocks == Blocks::Braces {
            return;
        }
        let mut pattern = cursor.clone();
        cursor.skip_to(&[Kind::Keyword(Keyword::Reserved)]);
        pattern.end = cursor.at.min(cursor.end);
        let element = if cursor.eat_word("in") { self.expression(cursor).element() } else { Value::Unknown };
        if pattern.range().len() == 1 {
            self.bind(&mut pattern, &element)
        } else {
            self.unpack(pattern, &Value::Unknown)
        }
    }

    /// Python's `a, b = …` and `a: Type = …`.
    pub(super) fn unpacking_or_annotation(&mut self, cursor: &mut Cursor) {
        let separator = cursor.kind_at(1);
        if cursor.kind() != Kind::Name || !matches!(separator, Kind::Comma | Kind::Colon) {
            return;
        }
        let (mut pattern, mut rest) = (cursor.clone(), cursor.clone());
        rest.skip_to(&[Kind::Assign]);
        pattern.end = rest.at;
        if rest.eat(Kind::Assign) {
            *cursor = rest;
            let value = self.expression(cursor);
            match separator {
                Kind::Colon => self.bind(&mut pattern, &value),
                _ => self.unpack(pattern, &value),
            }
        }
    }

    /// Moves past a name or a bracket of names, and defines them.
    pub(super) fn bind(&mut self, cursor: &mut Cursor, value: &Value) {
        match cursor.kind() {
            Kind::Name => self.define(cursor.frame, cursor.take_word(), value.clone()),
            Kind::Open(b'{') => self.pick_members(cursor.enter(), value),
            Kind::Open(_) => self.unpack(cursor.enter(), value),
            _ => {}
        }
    }

    fn unpack(&mut self, mut names: Cursor, list: &Value) {
        let items = if matches!(list, Value::List(_)) { list.items() } else { Vec::new() };
        let mut items = items.into_iter();
        while !names.is_done() {
            if names.kind() == Kind::Name && names.previous() != Kind::Dot && names.kind_at(1) != Kind::Dot {
                self.define(names.frame, names.word(), Value::any_of(items.next()));
            }
            names.at += 1;
        }
    }

    /// `{ a, b: c }`, and the `a, b as c` of an import.
    pub(super) fn pick_members(&mut self, mut names: Cursor, owner: &Value) {
        while !names.is_done() {
            if let Some((member, alias)) = next_alias(&mut names) {
                let value = self.member(owner, member, &names);
                match names.kind() {
                    Kind::Open(b'{') if self.depth < super::MOST_DEPTH => {
                        self.depth += 1;
                        self.pick_members(names.enter(), &value);
                        self.depth -= 1;
                    }
                    _ => self.define(names.frame, alias, value),
                }
            }
            names.skip_to(&[Kind::Comma]);
            names.at += 1;
        }
    }

    /// Defines the functions of a file whose language lets them be called before they are written.
    pub(super) fn hoist_functions(&mut self, mut cursor: Cursor) {
        while !cursor.is_done() && self.syntax().blocks == Blocks::Braces {
            if cursor.eat(Kind::Keyword(Keyword::Function)) { drop(self.function(&mut cursor)) } else { cursor.skip() }
        }
    }

    fn function(&mut self, cursor: &mut Cursor) -> Value {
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

    fn lambda(&mut self, cursor: &mut Cursor) -> Value {
        let start = cursor.at;
        cursor.skip_to(&[Kind::Colon]);
        let parameters = cursor.since(start);
        self.short_function(cursor, parameters)
    }

    pub(super) fn arrow_function(&mut self, cursor: &mut Cursor) -> Option<Value> {
        if self.syntax().calls_without_parentheses || self.syntax().blocks != Blocks::Braces {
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
        if self.may_repeat(body.len() / 64) { self.new_function(cursor, parameters, body) } else { Value::Unknown }
    }

    /// JavaScript's `static async name(…) { … }`, in a class or an object.
    pub(super) fn method<'u>(&mut self, cursor: &mut Cursor<'u>) -> Option<(&'u str, Value)> {
        if self.syntax().calls_without_parentheses || self.syntax().blocks != Blocks::Braces {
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
        let outer = frame.outer.filter(|_| frame.is_class && self.syntax().interpolation != "#{");
        let outer = outer.unwrap_or(cursor.frame);
        let function = Rc::new(Function { unit: cursor.unit.clone(), parameters, body, outer, class });
        if cursor.unit.origin.level == 0 {
            self.entry_functions.push(function.clone());
        }
        Value::Function(function)
    }

    fn class(&mut self, cursor: &mut Cursor) -> Value {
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

    fn skip_if_only_for_entry(&mut self, cursor: &mut Cursor) {
        let is_indented = self.syntax().blocks == Blocks::Indentation;
        let mut after = cursor.clone();
        let mut condition = if is_indented { cursor.clone() } else { after.enter() };
        condition.end = condition.end.min(condition.at + 24);
        let mut is_entry_test = false;
        while !condition.ends_statement() {
            let is_plain_main = condition.word() == "main" && condition.previous() != Kind::Dot;
            match condition.take_word() {
                "!" | "!=" | "!==" | "not" => return,
                word => is_entry_test |= ENTRY_TESTS.contains(&word) && !is_plain_main,
            }
        }
        if is_entry_test && is_indented {
            cursor.skip_indented();
        } else if is_entry_test {
            *cursor = after;
            if skip_to_body(cursor) { cursor.skip() } else { cursor.skip_to(&[]) }
        }
    }
}

/// Moves past `name`, `name as alias` or `name: alias`, and gives both.
pub fn next_alias<'u>(names: &mut Cursor<'u>) -> Option<(&'u str, &'u str)> {
    names.eat(Kind::Newline);
    let name = matches!(names.kind(), Kind::Name | Kind::Keyword(_)).then(|| names.take_word())?;
    let is_renamed = (names.eat_word("as") || names.eat(Kind::Colon)) && names.kind() == Kind::Name;
    Some((name, if is_renamed { names.take_word() } else { name }))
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
fn skip_to_body(cursor: &mut Cursor) -> bool {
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

fn skip_type_declaration(cursor: &mut Cursor) {
    if cursor.kind() == Kind::Name {
        cursor.skip_to(&[Kind::Open(b'{')]);
        cursor.skip();
    }
}
