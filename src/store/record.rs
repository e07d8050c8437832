//! One line of the journal. `docs/formats.md` describes each kind.

use std::{
    fmt::{self, Display, Formatter},
    str::{FromStr, Split},
};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use super::{
    Blob, BlobId, Change, Ending, Entry, Gap, Listing, Operation, OperationId, Reach, Stamp, State, Target,
    objects::Seal,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Blob(Blob),
    Seal(Seal),
    Seen(Vec<u8>, Entry),
    Begin(Box<Operation>),
    Target(OperationId, Target),
    Change(Change),
    End(OperationId, Ending),
    Undone { operation: OperationId, by: OperationId },
    Reverted { serial: u64, by: OperationId },
    Deferred(Vec<u8>),
    Swept,
    Counters { operation: OperationId, serial: u64 },
}

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

const GAPS: &[(Gap, &str)] = &[
    (Gap::Disposable, "disposable"),
    (Gap::Special, "special"),
    (Gap::Unreadable, "unreadable"),
    (Gap::Unstable, "unstable"),
    (Gap::TooLarge, "large"),
    (Gap::Mount, "mount"),
];

const REACHES: &[(Reach, &str)] =
    &[(Reach::Entry, "entry"), (Reach::Code, "code"), (Reach::Within, "within"), (Reach::Tree, "tree")];

fn word_for<T: PartialEq>(table: &[(T, &'static str)], value: T) -> &'static str {
    table.iter().find(|(other, _)| *other == value).map_or("", |(_, word)| word)
}

fn meaning_of<T: Copy>(table: &[(T, &str)], word: &str) -> Option<T> {
    table.iter().find(|(_, other)| *other == word).map(|(value, _)| *value)
}

fn escaped(bytes: &[u8]) -> impl Display {
    percent_encode(bytes, ESCAPED)
}

fn json(value: &impl serde::Serialize) -> Result<String, fmt::Error> {
    serde_json::to_string(value).map_err(|_| fmt::Error)
}

struct Written<'a>(&'a State);

impl Display for Written<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.0 {
            State::Absent => out.write_str("absent"),
            State::File { mode, blob } => write!(out, "file {mode:o} {} {}", blob.id, blob.size),
            State::Dir { mode } => write!(out, "dir {mode:o}"),
            State::Link { target } => write!(out, "link {}", escaped(target)),
            State::Unsaved { gap, changed_ns } => write!(out, "unsaved {} {changed_ns}", word_for(GAPS, *gap)),
        }
    }
}

impl Display for Record {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Blob(Blob { id, size }) => write!(out, "blob {id} {size}"),
            Self::Seal(seal) => write!(out, "seal {} {} {}", seal.spool_size, seal.spool_modified_ns, seal.packs),
            Self::Seen(path, Entry { state, stamp, trusted, listing }) => {
                let Stamp { mode, inode, size, modified_ns, changed_ns } = stamp;
                let listing = match listing {
                    Listing::Partial => "-",
                    Listing::Complete => "complete",
                    Listing::Blocked(gap) => word_for(GAPS, *gap),
                };
                write!(out, "seen {} {} ", escaped(path), Written(state))?;
                write!(out, "{mode:o} {inode} {size} {modified_ns} {changed_ns} {} {listing}", u8::from(*trusted))
            }
            Self::Begin(operation) => write!(out, "begin {}", json(operation)?),
            Self::Target(id, Target { path, reach }) => {
                write!(out, "target {id} {} {}", escaped(path), word_for(REACHES, *reach))
            }
            Self::Change(Change { serial, operation, path, before, after, rivals, .. }) => {
                write!(out, "change {serial} {operation} {} {} {}", escaped(path), Written(before), Written(after))?;
                rivals.iter().try_for_each(|rival| write!(out, " {rival}"))
            }
            Self::End(id, ending) => write!(out, "end {id} {}", json(ending)?),
            Self::Undone { operation, by } => write!(out, "undone {operation} {by}"),
            Self::Reverted { serial, by } => write!(out, "reverted {serial} {by}"),
            Self::Deferred(path) => write!(out, "deferred {}", escaped(path)),
            Self::Swept => out.write_str("swept"),
            Self::Counters { operation, serial } => write!(out, "counters {operation} {serial}"),
        }
    }
}

impl Record {
    pub fn parse(line: &str) -> Option<Self> {
        let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
        let mut words = Words(rest.split(' '));
        Some(match kind {
            "blob" => Self::Blob(words.blob()?),
            "seal" => Self::Seal(Seal {
                spool_size: words.number()?,
                spool_modified_ns: words.number()?,
                packs: words.number()?,
            }),
            "seen" => Self::Seen(words.bytes()?, words.entry()?),
            "begin" => Self::Begin(serde_json::from_str(rest).ok()?),
            "target" => Self::Target(words.number()?, Target { path: words.bytes()?, reach: words.one_of(REACHES)? }),
            "change" => Self::Change(Change {
                serial: words.number()?,
                operation: words.number()?,
                path: words.bytes()?.into(),
                before: words.state()?,
                after: words.state()?,
                rivals: words.0.map(|word| word.parse().ok()).collect::<Option<_>>()?,
                undone_by: None,
            }),
            "end" => Self::End(words.number()?, serde_json::from_str(rest.split_once(' ')?.1).ok()?),
            "undone" => Self::Undone { operation: words.number()?, by: words.number()? },
            "reverted" => Self::Reverted { serial: words.number()?, by: words.number()? },
            "deferred" => Self::Deferred(words.bytes()?),
            "swept" => Self::Swept,
            "counters" => Self::Counters { operation: words.number()?, serial: words.number()? },
            _ => return None,
        })
    }
}

struct Words<'a>(Split<'a, char>);

impl Words<'_> {
    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    fn mode(&mut self) -> Option<u32> {
        u32::from_str_radix(self.0.next()?, 8).ok()
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        Some(std::borrow::Cow::from(percent_decode_str(self.0.next()?)).into_owned())
    }

    fn one_of<T: Copy>(&mut self, table: &[(T, &str)]) -> Option<T> {
        meaning_of(table, self.0.next()?)
    }

    fn blob(&mut self) -> Option<Blob> {
        Some(Blob { id: BlobId::parse(self.0.next()?)?, size: self.number()? })
    }

    fn state(&mut self) -> Option<State> {
        Some(match self.0.next()? {
            "absent" => State::Absent,
            "file" => State::File { mode: self.mode()?, blob: self.blob()? },
            "dir" => State::Dir { mode: self.mode()? },
            "link" => State::Link { target: self.bytes()?.into() },
            "unsaved" => State::Unsaved { gap: self.one_of(GAPS)?, changed_ns: self.number()? },
            _ => return None,
        })
    }

    fn entry(&mut self) -> Option<Entry> {
        Some(Entry {
            state: self.state()?,
            stamp: Stamp {
                mode: self.mode()?,
                inode: self.number()?,
                size: self.number()?,
                modified_ns: self.number()?,
                changed_ns: self.number()?,
            },
            trusted: self.0.next()? == "1",
            listing: match self.0.next()? {
                "-" => Listing::Partial,
                "complete" => Listing::Complete,
                gap => Listing::Blocked(meaning_of(GAPS, gap)?),
            },
        })
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_name_stays_on_one_line_and_reads_back(path: Vec<u8>, target: Vec<u8>, contents: Vec<u8>, rivals: Vec<u64>) {
            let before = State::File { mode: 0o4755, blob: Blob::of(&contents) };
            let after = State::Link { target: target.into() };
            let change = Change { serial: 1, operation: 2, path: path.into(), before, after, rivals, undone_by: None };
            let line = Record::Change(change.clone()).to_string();
            prop_assert!(!line.contains('\n'));
            prop_assert_eq!(Record::parse(&line), Some(Record::Change(change)));
        }

        #[test]
        fn what_is_parsed_can_be_written_again(
            line in "(blob|seal|seen|begin|target|change|end|undone)( (file|dir|link|absent|-|[0-9]{1,21}|[0-9a-fé]{38,40}|\\{\\}|\\PC{0,4})){0,14}"
        ) {
            if let Some(record) = Record::parse(&line) {
                prop_assert_eq!(Record::parse(&record.to_string()), Some(record));
            }
        }
    }
}
