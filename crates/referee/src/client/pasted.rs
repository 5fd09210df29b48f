//! Decides whether pasted text is a replay or a link, for both the command line and the terminal.

use replay2048_record::{
    ErrorKind, Opened, ReadError, decode, is_pasted_replay, without_free_text,
};

use super::{GameLink, ParseGameLinkError};

/// The kind of a text that is not the name of a file. The first variant that fits is chosen.
#[derive(Debug)]
pub enum Pasted {
    /// One or more share codes, or RPL1. It has not been decoded, and may be damaged.
    Code,
    /// A replay in another text format. A link inside its note is ignored.
    Replay(Box<Opened>),
    /// A game's link, perhaps in a sentence.
    Link(GameLink),
    /// Neither a replay nor a link. It may still be a board, or a mistyped file name.
    Neither {
        /// Why it is not a replay.
        replay: ReadError,
        /// Why it is not a game's link.
        link: ParseGameLinkError,
    },
}

impl Pasted {
    /// Classifies the text, without fetching anything.
    pub fn of(text: &str) -> Self {
        if is_pasted_replay(text) {
            return Self::Code;
        }
        match (decode(text.as_bytes()), text.parse()) {
            (Ok(opened), _) => Self::Replay(opened.into()),
            (Err(replay), Ok(_)) if is_link_in_a_note(text, &replay) => {
                Self::Neither { replay, link: ParseGameLinkError::NoLink }
            }
            (Err(_), Ok(link)) => Self::Link(link),
            (Err(replay), Err(link)) => Self::Neither { replay, link },
        }
    }
}

/// Whether text that failed to decode is a damaged replay, whose link is only part of its note. A
/// message such as `Score: 12, see LINK` also starts as the text format does.
fn is_link_in_a_note(text: &str, error: &ReadError) -> bool {
    let text = text.trim();
    let is_in_free_text =
        || text.contains('\n') && without_free_text(text).parse::<GameLink>().is_err();
    error.kind() != ErrorKind::NotAReplay && (text.starts_with('{') || is_in_free_text())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINK: &str = "https://example.org/g/24c3a1f09b7d4e6f8a5c2b1d0e9f8a7b";

    #[test]
    fn a_replay_comes_before_a_link_and_a_sentence_may_hold_a_link() {
        let replay = format!("seed: 42\nnote: {LINK}\nLDRU");
        let code = decode(replay.as_bytes()).unwrap().replay.to_share_code();
        assert!(matches!(Pasted::of(&format!("{LINK} {code}")), Pasted::Code));
        assert!(matches!(Pasted::of(&replay), Pasted::Replay(_)));
        assert!(matches!(Pasted::of(&format!("Score: 12, see {LINK}")), Pasted::Link(_)));
        let neither = Pasted::of("2 4/0 0");
        assert!(matches!(neither, Pasted::Neither { link: ParseGameLinkError::NoLink, .. }));
    }

    #[test]
    fn a_link_in_the_note_of_a_damaged_replay_is_not_followed() {
        for damaged in [
            format!("seed: 42\nnote: a rematch of {LINK}\nLDRUX"),
            format!(r#"{{"seed": 42, "note": "a rematch of {LINK} ", "moves": "LDRUX"}}"#),
        ] {
            let Pasted::Neither { replay, .. } = Pasted::of(&damaged) else { panic!("{damaged}") };
            assert_eq!(replay.kind(), ErrorKind::Malformed, "{damaged}");
        }
        for first_line in ["Look at this", "Score: 20480", "Seed 42, beat this"] {
            assert!(matches!(Pasted::of(&format!("{first_line}\n{LINK}")), Pasted::Link(_)));
        }
    }
}
