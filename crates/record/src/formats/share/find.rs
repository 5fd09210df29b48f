//! Finding share codes among other text, in time proportional to its length.

use std::collections::{BTreeSet, HashSet};

use super::digits::{self, OPENING_DIGITS, PREFIX};
use super::markup;
use crate::limits::{self, LimitError};
use crate::{ReadError, text};

/// The prefix without its version digit, which is also the extension of our files.
const NAME: &str = "r2048";

/// A share code in some text, whole or not.
pub(crate) struct Code {
    /// The line that it starts on, counted from 1.
    pub(crate) line: usize,
    /// The binary replay that it holds.
    pub(crate) bytes: Result<Vec<u8>, ReadError>,
}

/// A place in the text where the prefix of a code appears.
#[derive(Clone, Copy)]
struct Candidate {
    offset: usize,
    certainty: Certainty,
}

/// How likely it is that a code follows a prefix.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Certainty {
    /// Hardly anything follows: a code cut very short, or talk about codes.
    Mention,
    /// A long run of digits follows, but not those of a replay.
    Damaged,
    Sure,
}

/// Whether text seems to hold a share code, whole or not, as opposed to naming a `.r2048` file.
pub fn has_share_code(text: &str) -> bool {
    let has_prefix = |text: &str| candidates(text).next().is_some();
    text.trim().eq_ignore_ascii_case(NAME)
        || has_prefix(text)
        || (markup::is_rtf(text) && has_prefix(&markup::strip(text)))
}

/// Each different code in the text, in order.
pub(crate) fn codes_in(text: &str) -> Result<Vec<Code>, ReadError> {
    let count_whole = |codes: &[Code]| codes.iter().filter(|code| code.bytes.is_ok()).count();
    if markup::is_rtf(text) {
        return scan(&markup::strip(text));
    }
    let codes = scan(text)?;
    if count_whole(&codes) == codes.len() || !markup::may_have_markup(text) {
        return Ok(codes);
    }
    // Text that looks like markup may not be, so the reading with more valid checksums wins.
    let without_markup = scan(&markup::strip(text))?;
    Ok(if count_whole(&without_markup) > count_whole(&codes) { without_markup } else { codes })
}

/// Skips all other characters. Wrapping, quoting and fencing only add characters that a code does
/// not use.
fn letters_and_digits(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(u8::is_ascii_alphanumeric)
}

fn unbroken_run(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().take_while(u8::is_ascii_alphanumeric)
}

fn candidates(text: &str) -> impl Iterator<Item = Candidate> {
    // A phone capitalises the first letter of a message.
    let starts = text.bytes().enumerate().filter(|(_, byte)| byte.eq_ignore_ascii_case(&b'r'));
    starts.filter_map(|(offset, _)| {
        let rest = &text[offset + 1..];
        let mut following = letters_and_digits(rest);
        if !PREFIX.bytes().skip(1).all(|wanted| following.next() == Some(wanted)) {
            return None;
        }
        let opening: Vec<u8> = following.take(OPENING_DIGITS).collect();
        let certainty = if digits::has_replay_magic(&opening) {
            Certainty::Sure
        } else if unbroken_run(&text[offset..]).nth(PREFIX.len() + OPENING_DIGITS - 1).is_some() {
            Certainty::Damaged
        } else if rest.starts_with(&NAME[1..]) && !text[..offset].ends_with('.') {
            Certainty::Mention
        } else {
            return None;
        };
        Some(Candidate { offset, certainty })
    })
}

fn scan(text: &str) -> Result<Vec<Code>, ReadError> {
    let likely = candidates(text).filter(|candidate| candidate.certainty > Certainty::Mention);
    let mut found: Vec<Candidate> = likely.take(limits::BUNDLED_ENTRIES + 1).collect();
    LimitError::BundledEntries.fail_unless(found.len() <= limits::BUNDLED_ENTRIES)?;
    if found.is_empty() {
        found.extend(candidates(text).next());
    }

    let (mut codes, mut line, mut counted_to, mut covered_to) = (Vec::new(), 1, 0, 0);
    let mut whole_runs = BTreeSet::new();
    for (index, candidate) in found.iter().enumerate() {
        // The digits of a whole code can spell the prefix by chance.
        if candidate.offset < covered_to {
            continue;
        }
        line += text::position(&text[counted_to..], candidate.offset - counted_to).0 - 1;
        counted_to = candidate.offset;
        let end = match candidate.certainty {
            Certainty::Sure => {
                found[index + 1..].iter().find(|later| later.certainty == Certainty::Sure)
            }
            _ => found.get(index + 1),
        };
        let stretch = &text[candidate.offset..end.map_or(text.len(), |next| next.offset)];
        let (bytes, used) = read(stretch, candidate.certainty);
        let mut run: Vec<u8> = unbroken_run(&stretch[1..]).collect();
        if bytes.is_ok() {
            covered_to = candidate.offset + used;
            whole_runs.insert(std::mem::take(&mut run));
        }
        codes.push((Code { line, bytes }, run));
    }

    // A reply often quotes a code again, or only the start of it.
    let is_quoted_start = |run: &Vec<u8>| {
        whole_runs.range(run.clone()..).next().is_some_and(|whole| whole.starts_with(run))
    };
    let mut seen = HashSet::new();
    codes.retain(|(code, run)| match &code.bytes {
        Ok(bytes) => seen.insert(bytes.clone()),
        Err(_) => !is_quoted_start(run) && seen.insert(run.clone()),
    });
    Ok(codes.into_iter().map(|(code, _)| code).collect())
}

/// Reads the code that `text` starts with, and returns it with the number of bytes that it spans.
fn read(text: &str, certainty: Certainty) -> (Result<Vec<u8>, ReadError>, usize) {
    if certainty == Certainty::Damaged {
        return (Err(digits::altered()), 0);
    }
    let mut used = 0;
    let spanned = text.bytes().inspect(|_| used += 1);
    let bytes = digits::read(spanned.filter(u8::is_ascii_alphanumeric).skip(PREFIX.len()));
    (bytes, used)
}
