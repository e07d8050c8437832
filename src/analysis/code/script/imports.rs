//! The statements and calls that import a module.

use super::{
    Language, Scan, Site,
    bindings::next_alias,
    cursor::Cursor,
    library::Does,
    syntax::Keyword,
    tokens::Kind,
    value::{Arguments, Value},
};

impl Scan<'_> {
    pub(super) fn import(&mut self, cursor: &mut Cursor) {
        match self.syntax().language {
            Language::Perl => self.perl_use(cursor),
            Language::Python => self.python_import(cursor),
            _ => self.javascript_import(cursor),
        }
    }

    /// `import a.b, c as d`.
    fn python_import(&mut self, cursor: &mut Cursor) {
        loop {
            let name = dotted_name(cursor);
            let site = cursor.site("import");
            let module = self.named_module(&name, &site).value;
            if cursor.eat(Kind::Keyword(Keyword::As)) {
                self.bind(cursor, &module);
            } else {
                let top = name.split('.').next().unwrap_or_default();
                let module = self.named_module(top, &site).value;
                self.define(cursor.frame, top, module);
            }
            if !cursor.eat(Kind::Comma) {
                return;
            }
        }
    }

    /// `from .a import b as c`. The word has other uses, after `yield` and `raise`.
    pub(super) fn import_from(&mut self, cursor: &mut Cursor) {
        let mut ahead = cursor.clone();
        let name = dotted_name(&mut ahead);
        // After a dot, as in `from . import a`, the tokenizer took the keyword for a member.
        let name = match name.strip_suffix(".import") {
            Some(dots) => format!("{dots}."),
            None if ahead.eat_word("import") => name,
            None => return,
        };
        *cursor = ahead;
        let site = cursor.site("import");
        let module = self.named_module(&name, &site);
        if cursor.eat_word("*") {
            return self.adopt(cursor.frame, &module.value, cursor);
        }
        let start = cursor.at;
        let mut names = if cursor.kind() == Kind::Open(b'(') { cursor.enter() } else { cursor.clone() };
        while let Some((member, alias)) = next_alias(&mut names) {
            let mut value = self.member(&module.value, member, &names);
            if let Some(stem) = module.stem.as_ref().filter(|_| !value.is_known()) {
                value = self.local_module(&format!("{stem}/{member}"), &site).unwrap_or_default();
            }
            self.define(cursor.frame, alias, value);
            if !names.eat(Kind::Comma) {
                break;
            }
        }
        if cursor.at == start {
            cursor.at = names.at;
        }
    }

    /// `use A::B …`. It is taken to import all that the module has.
    fn perl_use(&mut self, cursor: &mut Cursor) {
        let name = dotted_name(cursor);
        let site = cursor.site("use");
        let operand = self.expression(cursor);
        if name == "lib" {
            self.deed(Does::AddModuleRoot, &Arguments::of(vec![operand]), &site);
            return;
        }
        let module = self.named_module(&name, &site).value;
        self.adopt(cursor.frame, &module, cursor);
        let top = name.split('.').next().unwrap_or_default();
        let module = self.named_module(top, &site).value;
        if module.is_known() {
            self.define(cursor.frame, top, module);
        }
    }

    /// `import a, * as b, { c as d } from 'e'`, and the same after `export`.
    fn javascript_import(&mut self, cursor: &mut Cursor) {
        let mut names = cursor.clone();
        cursor.skip_to(&[Kind::Text { raw: false }, Kind::Assign]);
        names.end = cursor.at.min(cursor.end);
        if cursor.eat(Kind::Assign) {
            let module = self.expression(cursor);
            return self.bind(&mut names, &module);
        }
        if cursor.ends_statement() || (names.word() == "type" && names.word_at(1) != "from") {
            return;
        }
        let specifier = cursor.take_text();
        let module = self.specified_module(&specifier, &cursor.site("import"));
        while names.range().len() > 1 {
            match names.kind() {
                Kind::Open(_) => self.pick_members(names.enter(), &module),
                Kind::Name => {
                    let default = self.member(&module, "default", &names);
                    self.bind(&mut names, &default);
                }
                _ if !names.eat_word("*") => names.at += 1,
                _ if names.eat_word("as") => self.bind(&mut names, &module),
                _ => self.adopt(names.frame, &module, &names),
            }
        }
    }

    /// A module's value is the frame of its top level, so only new names need anything done.
    pub(super) fn export(&mut self, cursor: &mut Cursor) {
        let mut after = cursor.clone();
        after.eat_word("type");
        after.skip();
        if cursor.eat_word("default") || cursor.eat(Kind::Assign) {
            let value = self.expression(cursor);
            self.define(cursor.frame, "default", value);
        } else if cursor.word() == "*" || after.word() == "from" {
            self.javascript_import(cursor);
        } else if cursor.kind() == Kind::Open(b'{') {
            let own = Value::Object(cursor.frame);
            self.pick_members(cursor.enter(), &own);
        }
    }

    pub(super) fn import_call(&mut self, does: Does, name: &Value, site: &Site) -> Value {
        let mut module = Value::Unknown;
        for name in name.texts().into_iter().filter(|name| !name.contains(super::HOLE)) {
            let is_python_name = self.is(Language::Python) && !name.ends_with(".py");
            if !is_python_name {
                module = self.specified_module(name, site);
                continue;
            }
            module = self.named_module(name, site).value;
            if does == Does::ImportUnseen {
                module = self.named_module(name.split('.').next().unwrap_or_default(), site).value;
            }
        }
        if does == Does::Include && matches!(module, Value::Object(_)) {
            self.adopt(site.frame, &module, &Cursor::new(site.unit, 0..0, site.frame));
        }
        module
    }
}

/// Moves past a name such as `..a.b` or `A::B`, and gives it with dots.
fn dotted_name(cursor: &mut Cursor) -> String {
    let mut name = String::new();
    loop {
        match cursor.kind() {
            Kind::Dot => name.push('.'),
            Kind::Operator if cursor.word().starts_with('.') => name += cursor.word(),
            Kind::Name if name.is_empty() || name.ends_with('.') => name += cursor.word(),
            _ => return name,
        }
        cursor.at += 1;
    }
}
