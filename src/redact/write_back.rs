//! Keeps masks off the disk. An agent that has read `token: [redacted:secret]` may save just that over the real value.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    LONGEST_RESULT, Redactor,
    alphabet::before,
    mask::{self, masks_in},
};
use crate::{
    effects::{Action, Effects, Place, WrittenText},
    paths,
    policy::{Objection, Rule},
    ports::Files,
    settings::Scope,
};

/// A mask is known again by this much of the text before it.
const CONTEXT: usize = 16;
const MOST_SHOWN: usize = 4096;
/// Prose may quote a masked line, as a review of the file does.
const PROSE: [&str; 4] = [".md", ".mdx", ".rst", ".adoc"];

const ADVICE: &str = "The real value is still in the file, and you were shown a mask. Use the edit tool with an \
    old_string and a new_string that both leave the mask out, or change other lines with sed. To duplicate or move \
    a file, use cp or mv. If the value is meant to go, put something other than a mask in its place, such as the \
    name of an environment variable.";

/// Remembers the masks that the model was shown in files, so that a copy under another name is caught too.
#[derive(Default)]
pub struct WriteBack {
    shown: FxHashSet<String>,
    /// The masks themselves, wherever they were shown.
    kinds: FxHashSet<String>,
}

impl WriteBack {
    pub fn note_shown(&mut self, original: &str, masked: &str, is_from_file: bool) {
        if count_masks(original) == 0 {
            let masks = masks_in(masked.as_bytes()).take(MOST_SHOWN).filter_map(|mask| masked.get(mask));
            self.kinds.extend(masks.map(String::from));
        }
        if is_from_file && self.shown.len() < MOST_SHOWN {
            self.shown.extend(added_sightings(original, masked).take(MOST_SHOWN));
        }
    }

    /// The writes of a call that involve a mask. One in the arguments of a program such as `sed -i` counts as an
    /// edit of that mask, in each file that the program changes.
    pub fn suspects(effects: &Effects) -> Vec<WrittenText> {
        let has_masks = |written: &&WrittenText| {
            [&written.text].into_iter().chain(&written.replaces).any(|text| count_masks(text) > 0)
        };
        let mut suspects: Vec<_> = effects.texts.iter().filter(has_masks).cloned().collect();
        let masks: Vec<_> =
            effects.steps.iter().map(|step| step.words.iter().find_map(|word| first_mask(word))).collect();
        for effect in &effects.list {
            if let Action::Write { place: Place::Path { real, .. }, .. } = &effect.action
                && let Some(mask) = effect.step.and_then(|step| *masks.get(step)?)
            {
                suspects.push(WrittenText { path: real.clone(), text: mask.into(), replaces: Some(mask.into()) });
            }
        }
        suspects
    }

    pub fn check(
        &self,
        written: &WrittenText,
        redactor: &Redactor,
        scope: &Scope,
        files: &dyn Files,
    ) -> Option<Objection> {
        let WrittenText { path, text, replaces } = written;
        let current = files.read_text(path, LONGEST_RESULT).unwrap_or_default();
        let secrets = redactor.find(current.as_bytes());
        let replaced = replaces.as_ref().unwrap_or(&current);

        // An edit of what the model saw finds no such text in the file, and the host's error would not say why.
        let edits_mask = !secrets.is_empty() && count_masks(replaced) > 0 && !current.contains(replaced.as_str());
        let adds_mask = count_masks(text) > count_masks(replaced);
        let loses_secret = || {
            let mut values = secrets.iter().take(MOST_SHOWN).filter_map(|secret| current.get(secret.range.clone()));
            values.any(|value| replaced.contains(value) && !text.contains(value))
        };
        let copies_mask = || {
            let own: FxHashSet<_> = added_sightings(&current, &mask::apply(&current, &secrets)).collect();
            added_sightings(&current, text).any(|sighting| own.contains(&sighting) || self.shown.contains(&sighting))
        };
        let uses_mask = || {
            let is_used = |mask: Range<usize>| self.kinds.contains(&text[mask.clone()]) && is_in_code(text, mask);
            !path.ends_with(".txt")
                && !["mask", "redact"].iter().any(|word| paths::name(path).contains(word))
                && !is_about_masks(text)
                && !is_about_masks(&current)
                && masks_in(text.as_bytes()).any(is_used)
        };
        let is_prose = PROSE.iter().any(|ending| path.ends_with(ending));
        (edits_mask || adds_mask && (loses_secret() || !is_prose && (copies_mask() || uses_mask()))).then(|| {
            let fault = format!("would put a mask in place of a real value in {}", scope.display(path));
            Objection::new(Rule::MaskWriteBack, fault).advise(ADVICE)
        })
    }
}

/// Whether a mask stands as a value or a name, as when a key is moved into a constant.
fn is_in_code(text: &str, mask: Range<usize>) -> bool {
    let around = [' ', '"', '\'', '`'];
    let lead = text[..mask.start].trim_end_matches(around);
    let rest = text[mask.end..].trim_start_matches(around);
    let start = before(lead.as_bytes(), lead.len(), 200).rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    !matches!(start.trim_ascii_start(), [b'#' | b'*', ..] | [b'/', b'/' | b'*', ..])
        && lead.ends_with(['=', ':', '(', ',', '[', '{', '-', '/', '>'])
        && (rest.is_empty() || rest.starts_with(['\n', '\r', ',', ';', ')', ']', '}', '/', '@', '<']))
}

/// Such as a redactor's tests.
fn is_about_masks(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.matches("redact").count() > count_masks(&text) || text.contains("masked")
}

fn first_mask(text: &str) -> Option<&str> {
    text.get(masks_in(text.as_bytes()).next()?)
}

fn count_masks(text: &str) -> usize {
    masks_in(text.as_bytes()).count()
}

/// The masks of `text` that `original` does not spell out, each with what leads up to it.
fn added_sightings(original: &str, text: &str) -> impl Iterator<Item = String> {
    let sightings =
        |text: &str| -> Vec<_> { masks_in(text.as_bytes()).filter_map(|mask| sighting(text, mask)).collect() };
    let literal: FxHashSet<_> = sightings(original).into_iter().collect();
    sightings(text).into_iter().filter(move |sighting| !literal.contains(sighting))
}

/// Blanks are left out, since a copy may be indented or formatted anew. A mask alone on its line, as in a key block,
/// is known by the line before.
fn sighting(text: &str, mask: Range<usize>) -> Option<String> {
    let lead = before(text.as_bytes(), mask.start, 8 * CONTEXT).trim_ascii_end();
    let line = lead.rsplit(|&byte| byte == b'\n').next()?;
    let context = line.iter().rev().filter(|byte| byte.is_ascii_graphic()).take(CONTEXT);
    let context: String = context.map(|&byte| char::from(byte)).collect();
    (context.len() >= 4).then(|| context + &text[mask])
}
