//! What begins with `$` or a backquote.

use std::{mem, rc::Rc};

use super::{
    Expansion, List, Parameter, Part, decode_escapes,
    parser::{Parsed, Parser, missing},
    words::name_length,
};

/// Looking no further ahead keeps parsing linear.
const LONGEST_ARITHMETIC: usize = 2048;
const SPECIAL_NAMES: &[u8] = b"@*#?-$!";
/// Longer ones come before their prefixes.
const OPERATORS: [&str; 22] = [
    ":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/#", "/%", "/", "^^", "^", ",,", ",", ":",
    "@",
];

pub(super) fn push_expansion<'a>(parts: &mut Vec<Part<'a>>, expansion: Expansion<'a>, quoted: bool) {
    parts.push(Part::Expansion { expansion: Rc::new(expansion), quoted });
}

impl<'a> Parser<'a> {
    pub(super) fn expansion(&mut self, quoted: bool, in_quotes: bool, parts: &mut Vec<Part<'a>>) -> Parsed<()> {
        if self.peek() == Some(b'`') {
            push_expansion(parts, Expansion::Backquoted(self.backquoted(in_quotes)?), quoted);
            return Ok(());
        }
        self.eat("$");
        while self.eat("\\\n") {}
        let expansion = match self.peek() {
            Some(b'(') => match self.nested(Self::arithmetic)? {
                Some(expression) => Expansion::Arithmetic(expression),
                None => Expansion::Command(self.substitution()?),
            },
            Some(b'{') => Expansion::Parameter(self.nested(|parser| parser.braced_parameter(quoted))?),
            Some(b'[') => {
                self.eat("[");
                Expansion::Arithmetic(self.nested(|parser| parser.enclosed("[", "]", true))?)
            }
            Some(b'0'..=b'9') => Expansion::Parameter(Parameter { name: self.take(1), ..Parameter::default() }),
            _ => match self.parameter_name()? {
                "" => {
                    parts.push(Part::Quoted("$".into()));
                    return Ok(());
                }
                name => Expansion::Parameter(Parameter { name, ..Parameter::default() }),
            },
        };
        push_expansion(parts, expansion, quoted);
        Ok(())
    }

    /// The commands in the brackets that come next.
    pub(super) fn substitution(&mut self) -> Parsed<List<'a>> {
        let start = self.at;
        self.eat("(");
        let outer = (mem::take(&mut self.pending), mem::replace(&mut self.in_substitution, true));
        let list = self.nested(Self::list)?;
        self.close(")", start)?;
        let unread = mem::replace(&mut self.pending, outer.0);
        self.pending.extend(unread);
        self.in_substitution = outer.1;
        Ok(list)
    }

    /// The expression in the `((…))` that comes next. `None` if none does, as in `((a); b)`.
    pub(super) fn arithmetic(&mut self) -> Parsed<Option<Vec<Part<'a>>>> {
        if !self.ahead().strip_prefix(b"((").is_some_and(closes_twice) {
            return Ok(None);
        }
        let start = self.at;
        self.at += 2;
        let expression = self.enclosed("(", ")", true)?;
        self.close(")", start)?;
        Ok(Some(expression))
    }

    fn parameter_name(&mut self) -> Parsed<&'a str> {
        let name = match self.peek() {
            Some(b'0'..=b'9') => self.take_while(|byte| byte.is_ascii_digit()),
            Some(byte) if SPECIAL_NAMES.contains(&byte) => self.take(1),
            _ => self.take(name_length(self.rest())),
        };
        // Bash would join the two lines into one name, which the tree could not borrow.
        if !name.is_empty() && name_length(self.rest().trim_start_matches("\\\n")) > 0 && self.eat("\\\n") {
            return Err(self.unexpected());
        }
        Ok(name)
    }

    fn braced_parameter(&mut self, quoted: bool) -> Parsed<Parameter<'a>> {
        self.eat("{");
        let prefix = match self.ahead() {
            [b'#' | b'!', next, ..] if next.is_ascii_alphanumeric() || b"_@*".contains(next) => self.take(1),
            _ => "",
        };
        let is_expansion = matches!(self.ahead(), [b'$', b'(' | b'{' | b'\'' | b'"', ..]);
        let name = if is_expansion { "" } else { self.parameter_name()? };
        let subscript = if self.eat("[") { Some(self.enclosed("[", "]", true)?) } else { None };
        let operator = self.eat_any(&OPERATORS);
        let is_pattern = operator.starts_with(['#', '%', '/', '^', ',']);
        let operand = self.enclosed("", "}", operator == ":" || quoted && !is_pattern)?;
        Ok(Parameter { prefix, name, subscript, operator, operand })
    }

    fn backquoted(&mut self, in_quotes: bool) -> Parsed<String> {
        let inside = self.escaped_until("`")?;
        let mut command = String::with_capacity(inside.len());
        let mut letters = inside.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_escaped =
                |next: &char| letter == '\\' && (matches!(next, '$' | '`' | '\\') || in_quotes && *next == '"');
            command.push(letters.next_if(is_escaped).unwrap_or(letter));
        }
        Ok(command)
    }

    pub(super) fn ansi_c_string(&mut self) -> Parsed<String> {
        self.eat("$");
        let mut text = decode_escapes(self.escaped_until("'")?);
        text.truncate(text.find('\0').unwrap_or(text.len()));
        Ok(text)
    }

    /// Takes a `mark` and all up to the next one that has no backslash in front, and gives what is between them.
    fn escaped_until(&mut self, mark: &'static str) -> Parsed<&'a str> {
        let start = self.at;
        self.eat(mark);
        while !self.eat(mark) {
            self.eat("\\");
            if self.take_letter().is_empty() {
                return Err(missing(mark, start));
            }
        }
        Ok(&self.text[start + 1..self.at - 1])
    }
}

/// Whether the first unmatched `)` has another right behind it. Looking ahead spares parsing twice at every level.
fn closes_twice(text: &[u8]) -> bool {
    let mut bytes = text.iter().take(LONGEST_ARITHMETIC);
    let mut depth = 0_usize;
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'\'' | b'"' | b'`' => _ = bytes.find(|other| *other == byte),
            b'(' => depth += 1,
            b')' if depth == 0 => return bytes.next() == Some(&b')'),
            b')' => depth -= 1,
            _ => {}
        }
    }
    false
}
