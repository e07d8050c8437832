//! The table as the build script packs it. Text compresses to half the size of statics that point at each other, and a
//! program's entry is only unpacked when a command names it.

use std::{cell::RefCell, sync::OnceLock};

use rustc_hash::FxHashMap;

use super::table::{Entry, Flags, Slot};
use super::vocabulary::{Does, Language, Prints, Role, Syntax};

// NAMES has a line for each program, with a space on both sides of each name. RECORDS has the rest of its entry, at
// STARTS. ROLE, DOES, PRINTS, LANGUAGE and SYNTAX list the terms that records refer to by number.
include!(concat!(env!("OUT_DIR"), "/programs.rs"));

static UNPACKED: [OnceLock<Box<Entry>>; STARTS.len()] = [const { OnceLock::new() }; STARTS.len()];

thread_local! {
    /// The names that have been found so far. A sorted index of all of them would add several kilobytes to the module.
    static FOUND: RefCell<FxHashMap<String, usize>> = RefCell::default();
}

/// The number of the program that has exactly this name.
pub fn number_of(name: &str) -> Option<usize> {
    FOUND.with_borrow(|found| found.get(name).copied()).or_else(|| {
        let number = search(name)?;
        FOUND.with_borrow_mut(|found| found.insert(name.into(), number));
        Some(number)
    })
}

fn search(name: &str) -> Option<usize> {
    let at = memchr::memmem::find(NAMES.as_bytes(), [" ", name, " "].concat().as_bytes())?;
    (!name.contains([' ', '\n'])).then(|| memchr::memchr_iter(b'\n', &NAMES.as_bytes()[..at]).count())
}

pub fn program(number: usize) -> &'static Entry {
    UNPACKED[number].get_or_init(|| {
        let names = NAMES.lines().nth(number).unwrap_or_default();
        Box::new(Record(&RECORDS[STARTS[number] as usize..]).entry(names))
    })
}

fn words(text: &'static str) -> Vec<&'static str> {
    text.split_ascii_whitespace().collect()
}

/// What is left to read. `build/programs/pack.rs` writes the fields in this same order.
struct Record(&'static str);

impl Record {
    fn entry(&mut self, names: &'static str) -> Entry {
        let nested = |record: &mut Self| {
            let names = record.text();
            record.entry(names)
        };
        Entry {
            names: words(names),
            like: self.optional(Self::text).and_then(number_of),
            does: self.optional(|record| record.list(|record| DOES[record.number()])),
            slots: self
                .optional(|record| record.list(|record| Slot { role: record.role(), many: record.number() > 0 })),
            defaults: self.optional(|record| record.list(|record| (record.role(), record.text()))),
            flags: self.list(|record| Flags { roles: record.list(Self::role), names: words(record.text()) }),
            variants: self.list(nested),
            subcommands: self.list(nested),
            prints: self.optional(|record| PRINTS[record.number()]),
            language: self.optional(|record| LANGUAGE[record.number()]),
            syntax: self.optional(|record| SYNTAX[record.number()]),
        }
    }

    fn number(&mut self) -> usize {
        let mut letters = self.0.chars();
        let number = letters.next().map_or(0, |letter| letter as usize);
        self.0 = letters.as_str();
        number
    }

    fn text(&mut self) -> &'static str {
        let (text, rest) = self.0.split_once('\0').unwrap_or_default();
        self.0 = rest;
        text
    }

    fn role(&mut self) -> Role {
        ROLE[self.number()]
    }

    fn optional<T>(&mut self, read: fn(&mut Self) -> T) -> Option<T> {
        (self.number() > 0).then(|| read(self))
    }

    fn list<T>(&mut self, read: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_| read(self)).collect()
    }
}
