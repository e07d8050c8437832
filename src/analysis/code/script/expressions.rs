//! Walks statements and expressions. Whatever does not fit is passed over, one token at a time.

use super::{
    Language, MOST_DEPTH, Scan,
    cursor::Cursor,
    library::Does,
    syntax::Keyword,
    tokens::Kind,
    value::{Arguments, MOST_ITEMS, Value, join_paths},
};

impl Scan<'_> {
    pub(super) fn statements(&mut self, mut cursor: Cursor) {
        while !cursor.is_done() {
            self.statement(&mut cursor);
        }
    }

    /// Always moves on.
    pub(super) fn statement(&mut self, cursor: &mut Cursor) -> Value {
        let start = cursor.at;
        if self.is(Language::Python) && cursor.eat(Kind::Newline) {
            self.unpacking_or_annotation(cursor);
            return Value::Unknown;
        }
        let value = self.expression(cursor);
        if cursor.at == start {
            cursor.skip();
        }
        value
    }

    pub(super) fn expression(&mut self, cursor: &mut Cursor) -> Value {
        if self.depth == MOST_DEPTH && cursor.unit.origin.level == 0 {
            self.work_budget = 0;
        }
        if self.depth == MOST_DEPTH || self.work_budget == 0 {
            return Value::Unknown;
        }
        self.depth += 1;
        let start = cursor.at;
        let mut value = self.sum(cursor);
        // The operators that choose between their operands keep what is known of them. The others give nothing known.
        while cursor.at > start && self.spend(value.size()) {
            let (kind, word) = (cursor.kind(), cursor.word());
            let is_condition = match kind {
                Kind::Keyword(Keyword::If) if self.is(Language::Python) => true,
                Kind::Or | Kind::Keyword(Keyword::Or) | Kind::Operator | Kind::Question => false,
                _ => break,
            };
            cursor.at += 1;
            let right = self.sum(cursor);
            value = match kind {
                _ if is_condition => value,
                Kind::Operator if word != "|" => Value::Unknown,
                Kind::Question => right,
                _ => value.or(right),
            };
            if (kind == Kind::Question && cursor.eat(Kind::Colon)) || (is_condition && cursor.eat_word("else")) {
                value = value.or(self.sum(cursor));
            }
        }
        self.depth -= 1;
        value
    }

    fn sum(&mut self, cursor: &mut Cursor) -> Value {
        let start = cursor.at;
        let mut value = self.chain(cursor);
        while let operator @ (Kind::Plus | Kind::Slash | Kind::Percent) = cursor.kind()
            && cursor.at > start
            && self.spend(value.size())
        {
            cursor.at += 1;
            let right = self.chain(cursor);
            value = match operator {
                Kind::Plus => value.plus(&right),
                Kind::Percent => value.format(&right.items()),
                _ if value.is_known() || right.is_known() => {
                    value.combine(&right, &|dir, name| join_paths(dir, name, true))
                }
                _ => Value::Unknown,
            };
        }
        value
    }

    /// An operand with its members, indexes and calls.
    fn chain(&mut self, cursor: &mut Cursor) -> Value {
        while matches!(cursor.kind(), Kind::Operator | Kind::Keyword(Keyword::Transparent)) {
            cursor.at += 1;
        }
        let is_variable = cursor.word().starts_with('$');
        let Some(mut value) = self.operand(cursor) else { return Value::Unknown };
        let mut receiver = None;
        while self.spend(value.size()) {
            // A decorator is not called where it stands.
            self.network_is_faked |= matches!(value, Value::Call(Does::FakeNetwork, _));
            let key = match cursor.kind() {
                Kind::Dot if cursor.kind_at(1) == Kind::Name => {
                    cursor.at += 1;
                    Value::text(cursor.take_word())
                }
                Kind::Dot => {
                    cursor.at += 1;
                    continue;
                }
                Kind::Open(b'[') => self.arguments(cursor.enter()).at(0),
                // Perl's `$map{key}`.
                Kind::Open(b'{') if is_variable && self.syntax().dot_joins && cursor.previous() == Kind::Name => {
                    let inside = cursor.enter();
                    let key = Value::text(inside.word());
                    self.statements(inside);
                    key
                }
                Kind::Open(b'{') if self.is(Language::Go) && matches!(value, Value::Library(_)) => {
                    self.statements(cursor.enter());
                    continue;
                }
                Kind::Keyword(Keyword::As) => {
                    cursor.at += 1;
                    self.bind(cursor, &value);
                    return value;
                }
                Kind::Name if matches!(cursor.word(), "as" | "satisfies") => {
                    cursor.at += 1;
                    cursor.skip();
                    continue;
                }
                Kind::Text { .. } | Kind::Open(b'"') if self.joins_adjacent_strings(&value) => {
                    value = value.plus(&self.operand(cursor).unwrap_or_default());
                    continue;
                }
                _ => match self.call_if_any(cursor, &value, receiver.take()) {
                    Some(result) => {
                        value = result;
                        continue;
                    }
                    None => return value,
                },
            };
            if cursor.eat(Kind::Assign) {
                let assigned = self.expression(cursor);
                self.set_member(&value, key.first_text(), assigned.clone());
                return assigned;
            }
            let member = self.select(&value, key.first_text(), cursor);
            let is_then = matches!(member, Value::Call(Does::Then, _));
            receiver = Some(std::mem::replace(&mut value, member))
                .filter(|owner| is_then || matches!(owner, Value::Text(_) | Value::List(_)));
        }
        Value::Unknown
    }

    /// The item of a list whose index has just been passed, or else a member.
    fn select(&self, owner: &Value, key: &str, cursor: &Cursor) -> Value {
        match owner {
            Value::List(_) | Value::Text(_) if cursor.previous() == Kind::Close => {
                key.parse().map_or(Value::Unknown, |index| owner.column(index))
            }
            _ => self.member(owner, key, cursor),
        }
    }

    fn joins_adjacent_strings(&self, value: &Value) -> bool {
        self.is(Language::Python) && matches!(value, Value::Text(_))
    }

    /// `None` if nothing can follow it, as after a statement, or if there is none.
    fn operand(&mut self, cursor: &mut Cursor) -> Option<Value> {
        if let Some(function) = self.arrow_function(cursor) {
            return Some(function);
        }
        Some(match cursor.kind() {
            Kind::Name => self.name(cursor),
            Kind::Keyword(keyword) => return self.keyword(keyword, cursor),
            Kind::Text { .. } => Value::text(cursor.take_text()),
            Kind::Number => Value::text(cursor.take_word()),
            Kind::Opaque => {
                cursor.at += 1;
                Value::Unknown
            }
            Kind::Backtick => {
                cursor.at += 1;
                Value::Call(Does::Run, "system".into())
            }
            Kind::Open(b'"') => self.interpolated(cursor.enter()),
            Kind::Open(b'{') => {
                let block = self.braces(cursor.enter());
                return block.is_known().then_some(block);
            }
            Kind::Open(bracket) => {
                let mut items = self.arguments(cursor.enter()).positional;
                let is_tuple = items.len() > 1 && !self.is(Language::JavaScript);
                if bracket == b'(' && !is_tuple {
                    return Some(items.pop().unwrap_or_default());
                }
                Value::list(items.iter().take(MOST_ITEMS).map(Value::as_item).collect())
            }
            _ => return None,
        })
    }

    fn name(&mut self, cursor: &mut Cursor) -> Value {
        let name = cursor.take_word();
        // In `value, err := f()`, the result that matters is the first.
        if self.is(Language::Go) && cursor.kind() == Kind::Comma && cursor.kind_at(2) == Kind::Assign {
            cursor.at += 2;
        }
        let value = if cursor.eat(Kind::Assign) {
            // As after an import that failed. Nothing can be done with it, so only the other branch matters.
            let is_nothing = matches!(cursor.word(), "None" | "null" | "nil") && cursor.kind() == Kind::Name;
            let value = self.expression(cursor);
            match self.own(cursor.frame, name) {
                Some(module @ (Value::Library(_) | Value::Call(..))) if is_nothing => module,
                _ => value,
            }
        } else if cursor.eat(Kind::Append) {
            self.look_up(name, cursor).plus(&self.expression(cursor))
        } else {
            return self.look_up(name, cursor);
        };
        self.assign(cursor.frame, name, value.clone());
        value
    }

    fn interpolated(&mut self, mut cursor: Cursor) -> Value {
        let mut text = Value::text("");
        while !cursor.is_done() && self.spend(text.size()) {
            let piece = match cursor.kind() {
                Kind::Text { .. } => Value::text(cursor.take_text()),
                Kind::Open(_) => self.arguments(cursor.enter()).at(0),
                _ => {
                    let start = cursor.at;
                    cursor.at += 1;
                    if cursor.kind() == Kind::Open(b'{') {
                        cursor.skip();
                    }
                    self.expression(&mut Cursor::new(cursor.unit, cursor.since(start), cursor.frame))
                }
            };
            text = text.combine(&piece, &|left, right| [left, right].concat());
        }
        text
    }

    /// A block, or a map if it has keys.
    pub(super) fn braces(&mut self, mut cursor: Cursor) -> Value {
        let mut map = self.frames[cursor.frame].is_class.then_some(cursor.frame);
        while !cursor.is_done() {
            let starts_entry = matches!(
                cursor.previous(),
                Kind::Open(_) | Kind::Close | Kind::Comma | Kind::Newline | Kind::Semicolon
            );
            match starts_entry.then(|| self.entry(&mut cursor)).flatten() {
                Some((key, value)) => {
                    let map = *map.get_or_insert_with(|| self.new_frame(None));
                    self.define(map, key, value);
                }
                None => drop(self.statement(&mut cursor)),
            }
        }
        map.map_or(Value::Unknown, Value::Object)
    }

    fn entry<'u>(&mut self, cursor: &mut Cursor<'u>) -> Option<(&'u str, Value)> {
        if let Some(key) = self.key(cursor, false) {
            return Some((key, self.expression(cursor)));
        }
        if cursor.kind() == Kind::Name && matches!(cursor.kind_at(1), Kind::Comma | Kind::End | Kind::Newline) {
            return Some((cursor.word(), self.statement(cursor)));
        }
        self.method(cursor)
    }

    /// Moves past the name of a keyword argument or of a map's entry, if one is here.
    fn key<'u>(&self, cursor: &mut Cursor<'u>, is_argument: bool) -> Option<&'u str> {
        let is_key = match cursor.kind_at(1) {
            Kind::Colon => true,
            Kind::Arrow => self.syntax().calls_without_parentheses,
            Kind::Assign => is_argument && self.is(Language::Python),
            _ => false,
        };
        if !is_key || !matches!(cursor.kind(), Kind::Name | Kind::Text { .. }) {
            return None;
        }
        let key = cursor.word();
        cursor.at += 2;
        Some(key)
    }

    /// What is inside a bracket.
    pub(super) fn arguments(&mut self, mut cursor: Cursor) -> Arguments {
        if self.is(Language::Python) && self.comprehension(cursor.clone()) {
            return Arguments::of(vec![Value::Unknown]);
        }
        let mut arguments = Arguments::default();
        while !cursor.is_done() {
            let count = arguments.positional.len();
            self.argument(&mut cursor, &mut arguments);
            while !cursor.is_done() && !cursor.eat(Kind::Comma) {
                self.statement(&mut cursor);
                arguments.positional[count..].fill(Value::Unknown);
                arguments.positional.truncate(count + 1);
            }
        }
        arguments
    }

    pub(super) fn argument(&mut self, cursor: &mut Cursor, arguments: &mut Arguments) {
        if let Some(key) = self.key(cursor, true) {
            return arguments.named.push((key.into(), self.expression(cursor)));
        }
        let is_spread = cursor.kind() == Kind::Operator && matches!(cursor.word(), "*" | "...");
        match self.expression(cursor) {
            list @ Value::List(_) if is_spread && arguments.positional.len() < MOST_ITEMS => {
                arguments.positional.extend(list.items().into_iter().map(Value::text));
            }
            value => arguments.positional.push(value),
        }
    }
}
