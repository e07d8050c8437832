//! The notation for a token's shape, which `docs/secrets.md` describes.

use std::fmt;

/// The prefilter looks only at runs of at least this many token characters.
const SHORTEST_TOKEN: usize = 16;

/// One spelling of a pattern, with its alternatives chosen.
pub struct Shape {
    kind: String,
    /// The first literal text, by which the shape is looked up.
    pub mark: String,
    /// How many characters come before the mark.
    pub mark_at: usize,
    pieces: Vec<Piece>,
}

enum Piece {
    Text(String),
    Run { alphabet: String, least: u16, most: u16 },
    MaskFromHere,
}

impl Shape {
    pub fn parse(kind: &str, pattern: &str) -> Result<Vec<Self>, String> {
        spellings(pattern)?.iter().map(|spelling| Self::new(kind, pieces(spelling)?)).collect()
    }

    fn new(kind: &str, pieces: Vec<Piece>) -> Result<Self, String> {
        if pieces.iter().map(Piece::least_length).sum::<usize>() < SHORTEST_TOKEN {
            return Err(format!("it matches fewer than {SHORTEST_TOKEN} characters"));
        }
        let (mark_at, mark) = match pieces.as_slice() {
            [Piece::Text(prefix), ..] if prefix.len() >= 2 => (0, prefix),
            [Piece::Run { least, most, .. }, Piece::Text(mark), ..] if least == most => (usize::from(*least), mark),
            [Piece::Text(lead), Piece::Run { least, most, .. }, Piece::Text(mark), ..] if least == most => {
                (lead.len() + usize::from(*least), mark)
            }
            _ => return Err("it needs a prefix of two characters, or a mark at a fixed place".into()),
        };
        Ok(Self { kind: kind.into(), mark: mark.clone(), mark_at, pieces })
    }
}

/// Expands each `(a|b)`. `\|` is a literal bar.
fn spellings(pattern: &str) -> Result<Vec<String>, String> {
    let Some((before, rest)) = pattern.split_once('(') else { return Ok(vec![pattern.replace("\\|", "|")]) };
    let (choices, after) = rest.split_once(')').ok_or("a ( is not closed")?;
    let mut all = Vec::new();
    for choice in choices.replace("\\|", "\0").split('|') {
        all.extend(spellings(&format!("{before}{}{after}", choice.replace('\0', "\\|")))?);
    }
    Ok(all)
}

fn pieces(mut spelling: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    while !spelling.is_empty() {
        let (piece, rest) = if let Some(rest) = spelling.strip_prefix('<') {
            (Piece::MaskFromHere, rest)
        } else if let Some(rest) = spelling.strip_prefix('{') {
            let (run, rest) = rest.split_once('}').ok_or("a { is not closed")?;
            (Piece::run(run).ok_or_else(|| format!("{{{run}}} is not {{alphabet:count}}"))?, rest)
        } else {
            let (text, rest) = spelling.split_at(spelling.find(['<', '{']).unwrap_or(spelling.len()));
            (Piece::Text(text.into()), rest)
        };
        pieces.push(piece);
        spelling = rest;
    }
    Ok(pieces)
}

impl Piece {
    fn run(run: &str) -> Option<Self> {
        let (alphabet, count) = run.split_once(':')?;
        let (least, most) = match count.strip_suffix('+') {
            Some(least) => (least.parse().ok()?, u16::MAX),
            None => {
                let (least, most) = count.split_once('-').unwrap_or((count, count));
                (least.parse().ok()?, most.parse().ok()?)
            }
        };
        Some(Self::Run { alphabet: alphabet.to_uppercase(), least, most })
    }

    fn least_length(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Run { least, .. } => usize::from(*least),
            Self::MaskFromHere => 0,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, mark, mark_at, pieces } = self;
        write!(out, "Shape {{ kind: {kind:?}, mark: b{mark:?}, mark_at: {mark_at}, pieces: &[")?;
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                // A prefix is checked as the mark. Leaving it out lets shapes share their pieces.
                Piece::Text(_) if index == 0 && *mark_at == 0 => {}
                Piece::Text(text) => write!(out, "Piece::Text(b{text:?}), ")?,
                Piece::Run { alphabet, least, most } => {
                    write!(out, "Piece::Run(Alphabet::{alphabet}, {least}, {most}), ")?;
                }
                Piece::MaskFromHere => write!(out, "Piece::MaskFromHere, ")?,
            }
        }
        write!(out, "] }}")
    }
}
