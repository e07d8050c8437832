//! A mask changes the words around it, which may then read as a secret. Those are found here, so that redacting
//! twice equals redacting once.

use super::{
    alphabet::before,
    mask::{Finding, masked_length},
};

const LONGEST_CONTEXT: usize = 200;

/// What `look` finds in the lines that have findings, once those are masked. `findings` are merged.
pub fn find(text: &[u8], mut findings: &[Finding], look: &dyn Fn(&[u8]) -> Vec<Finding>) -> Vec<Finding> {
    let mut more = Vec::new();
    while let Some(first) = findings.first() {
        // A command goes on after a backslash.
        let ends_command = |&end: &usize| !matches!(before(text, end, 2), [.., b'\\'] | b"\\\r");
        let start = memchr::memrchr_iter(b'\n', &text[..first.range.start]).find(ends_command).map_or(0, |at| at + 1);
        let mut breaks = memchr::memchr_iter(b'\n', &text[start..]).map(|length| start + length);
        let end = breaks.find(ends_command).unwrap_or(text.len());
        let on_line = findings.iter().take_while(|found| found.range.start <= end).count();

        // A value's name may be on the line before.
        let earlier = before(text, start.saturating_sub(1), LONGEST_CONTEXT);
        let context = memchr::memrchr(b'\n', earlier).map_or(earlier.len(), |at| earlier.len() - at - 1);
        let context = context + usize::from(start > 0);
        let start = start - context;

        // Where each unmasked stretch starts, in the masked line and in the text.
        let mut stretches = vec![(0, start)];
        let (mut masked, mut copied) = (Vec::with_capacity(masked_length(end - start, &findings[..on_line])), start);
        for found in &findings[..on_line] {
            masked.extend_from_slice(&text[copied..found.range.start]);
            masked.extend_from_slice(found.mask().as_bytes());
            copied = found.range.end;
            stretches.push((masked.len(), copied));
        }
        masked.extend_from_slice(text.get(copied..end).unwrap_or_default());

        let in_text = |at: usize| {
            let index = stretches.partition_point(|&(in_masked, _)| in_masked <= at) - 1;
            let (in_masked, in_text) = stretches[index];
            (in_text + at - in_masked).min(findings[..on_line].get(index).map_or(end, |next| next.range.start))
        };
        for found in look(&masked).iter().filter(|found| found.range.start >= context) {
            let range = in_text(found.range.start)..in_text(found.range.end);
            more.extend((!range.is_empty()).then(|| Finding::new(range, found.kind)));
        }
        findings = &findings[on_line..];
    }
    more
}

/// Makes each finding cover its line. They are in the order of their lines.
pub fn widen_to_lines(text: &[u8], findings: &mut [Finding]) {
    let mut line = 0..0;
    for Finding { range, .. } in findings {
        if !line.contains(&range.start) {
            let start = memchr::memrchr(b'\n', &text[..range.start]).map_or(0, |at| at + 1);
            line = start..memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        }
        *range = line.clone();
    }
}
