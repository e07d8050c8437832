//! Chooses the variants of an entry that hold for a command line, and gives each value its role.

use super::Value;
use super::line::Line;
use super::table::{Entry, Slot, wildcard_matches};
use super::vocabulary::{Does, Prints, Role};

/// An entry together with its variants that hold. Where several set the same field, all of them count, so that their
/// order never matters and a harmless flag cannot cancel a harmful one.
pub struct Form {
    entry: &'static Entry,
    variants: Vec<&'static Entry>,
}

impl Form {
    pub fn of(line: &Line) -> Self {
        let entry = line.entry();
        let holds = |condition: &str| condition.split('&').all(|test| passes(test, line));
        let variants = entry.layers().flat_map(|layer| &layer.variants);
        Self { entry, variants: variants.filter(|variant| variant.names.iter().copied().any(holds)).collect() }
    }

    pub fn does(&self) -> Vec<Does> {
        self.field(|entry| entry.does.as_deref()).concat()
    }

    pub fn prints(&self) -> Prints {
        match self.field(|entry| entry.prints).as_slice() {
            [first, others @ ..] if others.iter().all(|other| other == first) => *first,
            _ => Prints::Anything,
        }
    }

    pub fn has_slot(&self, role: Role) -> bool {
        self.field(|entry| entry.slots.as_deref()).iter().any(|slots| slots.iter().any(|slot| slot.role == role))
    }

    /// Whether the words after the operand at `position` belong to it, and so are not this program's flags.
    pub fn takes_over_at(&self, line: &Line, position: usize) -> bool {
        self.open_slots(line).iter().any(|slots| {
            slots
                .get(..=position)
                .is_some_and(|slots| !slots.iter().any(|slot| slot.many) && slots[position].role.takes_over())
        })
    }

    /// Every value with its role: folders to change to, other flags' values, operands, and then defaults.
    pub fn values(&self, line: &Line) -> Vec<(Role, Value)> {
        let (mut values, mut others, mut bases) = (Vec::new(), Vec::new(), Vec::new());
        others.extend(line.variables.iter().map(|&value| (Role::Variable, value)));
        for given in &line.flag_values {
            let name = &line.flags[given.flag].name;
            let role = *self.variants.iter().find_map(|variant| variant.roles_of(name)?.first()).unwrap_or(&given.role);
            let group = match role {
                Role::Chdir => &mut values,
                Role::Base => &mut bases,
                _ => &mut others,
            };
            group.push((role, given.value));
        }
        values.append(&mut others);
        values.append(&mut bases);
        for slots in self.open_slots(line) {
            fill(&slots, line, &mut values);
        }
        let given = values.len();
        for &(role, default) in self.field(|entry| entry.defaults.as_deref()).into_iter().flatten() {
            if !values[..given].iter().any(|(given, _)| given.fills(role)) {
                values.push((role, Value::Fixed(default)));
            }
        }
        values
    }

    fn field<T>(&self, get: fn(&'static Entry) -> Option<T>) -> Vec<T> {
        let mut values: Vec<T> = self.variants.iter().copied().filter_map(get).collect();
        if values.is_empty() {
            values.extend(self.entry.layers().find_map(get));
        }
        values
    }

    /// The operands' slots, without those that a flag has filled.
    fn open_slots(&self, line: &Line) -> Vec<Vec<Slot>> {
        let is_filled =
            |role: Role| role.is_given_once() && line.flag_values.iter().any(|given| given.role.fills(role));
        let open = |slots: &[Slot]| {
            slots.iter().copied().filter(|slot| slot.role != Role::Variable && !is_filled(slot.role)).collect()
        };
        self.field(|entry| entry.slots.as_deref()).into_iter().map(open).collect()
    }
}

fn fill(slots: &[Slot], line: &Line, values: &mut Vec<(Role, Value)>) {
    let mut operands = line.operands.iter();
    for (position, slot) in slots.iter().enumerate() {
        let later = &slots[position + 1..];
        let count = match (slot.many, line.before_separator) {
            (false, _) => 1,
            (true, Some(before)) if later.first().is_some_and(|next| next.role.takes_over()) => {
                before.saturating_sub(position)
            }
            (true, _) => operands.len().saturating_sub(later.len()).max(1),
        };
        values.extend(operands.by_ref().take(count).map(|&operand| (slot.role, operand)));
    }
}

/// The tests are listed in docs/programs.md.
fn passes(test: &str, line: &Line) -> bool {
    let matches = |pattern: &str, value: Value| wildcard_matches(pattern, line.text(value));
    if let Some(test) = test.strip_prefix('!') {
        !passes(test, line)
    } else if let Some(count) = test.strip_prefix('#') {
        count.parse() == Ok(line.operands.len())
    } else if let Some(pattern) = test.strip_prefix('^') {
        line.operands.first().is_some_and(|&first| matches(pattern, first))
    } else if test == "@private" {
        line.private_copy
    } else if test == "@literal" {
        line.operands.iter().all(|operand| operand.of(line.args).complete)
    } else if test.starts_with('-') {
        let (name, pattern) = test.split_once('=').map_or((test, None), |(name, pattern)| (name, Some(pattern)));
        line.visible_flags().any(|flag| {
            wildcard_matches(name, &flag.name)
                && pattern.is_none_or(|pattern| flag.value.is_some_and(|value| matches(pattern, value)))
        })
    } else {
        line.operands.iter().any(|&operand| matches(test, operand))
    }
}

impl Role {
    /// Whether a value in this role leaves no need for one in the `other`.
    pub(super) fn fills(self, other: Self) -> bool {
        match other {
            Self::Pattern => matches!(self, Self::Pattern | Self::PatternFile),
            Self::Entry | Self::Inline => matches!(self, Self::Entry | Self::Inline | Self::Module),
            Self::Dest | Self::Into => matches!(self, Self::Dest | Self::Into),
            _ => self == other,
        }
    }

    fn is_given_once(self) -> bool {
        matches!(self, Self::Pattern | Self::Entry | Self::Inline | Self::Dest)
    }

    fn takes_over(self) -> bool {
        use Role::{Command, Entry, Package, Rest, ScriptOrTool, Shell, ShellLine, Tool};
        matches!(self, Rest | Command | Tool | Package | Shell | ShellLine | Entry | ScriptOrTool)
    }
}
