//! Statements that begin with a keyword, and the variables that they bind.

use super::{
    MOST_DEPTH, Scan,
    cursor::Cursor,
    definitions::skip_to_body,
    syntax::{Blocks, Keyword},
    tokens::Kind,
    value::Value,
};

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
        if pattern.range().len() == 1 { self.bind(&mut pattern, &element) } else { self.unpack(pattern, &element) }
    }

    /// Walks `f(x) for x in xs`, its loop first, and says whether there is one.
    pub(super) fn comprehension(&mut self, mut body: Cursor) -> bool {
        let mut clauses = body.clone();
        clauses.skip_to(&[Kind::Keyword(Keyword::For)]);
        let is_one = clauses.kind() == Kind::Keyword(Keyword::For);
        if is_one {
            body.end = clauses.at;
            self.statements(clauses);
            self.statements(body);
        }
        is_one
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
        let mut items = (0..).map(|index| list.column(index));
        while !names.is_done() && self.spend(list.size() / 16) {
            if names.kind() == Kind::Name && names.previous() != Kind::Dot && names.kind_at(1) != Kind::Dot {
                self.define(names.frame, names.word(), items.next().unwrap_or_default());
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
                    Kind::Open(b'{') if self.depth < MOST_DEPTH => {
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

fn skip_type_declaration(cursor: &mut Cursor) {
    if cursor.kind() == Kind::Name {
        cursor.skip_to(&[Kind::Open(b'{')]);
        cursor.skip();
    }
}
