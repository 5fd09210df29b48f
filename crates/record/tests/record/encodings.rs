//! Text encodings. Text that is not Unicode is refused, except in formats that define their own
//! bytes.

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use replay2048_record::{Format, Source, decode, read_moves};

use crate::games::tiny;

const NAMES: [(&Encoding, &str); 5] = [
    (GBK, "张伟"),
    (WINDOWS_1251, "Иван"),
    (WINDOWS_1252, "Zoë"),
    (SHIFT_JIS, "能登"),
    (BIG5, "許功"),
];
const ADVICE: &str = "save the file again with the encoding UTF-8";

fn utf_16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn episode(player: &str) -> String {
    format!("{player}:b@0|0131|b@0\n")
}

#[test]
fn a_name_is_read_from_unicode_and_never_garbled_from_another_encoding() {
    for (encoding, name) in NAMES {
        for (text, line) in [
            (format!("seed: 42\r\nplayer: {name}\r\nLDRU"), 2),
            (format!("{{\"seed\": \"42\",\n\"moves\": \"L\",\n\"player\": \"{name}\"}}"), 3),
            (episode(name), 1),
        ] {
            let marked = format!("\u{feff}{text}");
            for bytes in [text.as_bytes(), marked.as_bytes(), &utf_16(&marked)] {
                assert_eq!(decode(bytes).unwrap().replay.player(), Some(name));
            }
            let error = decode(&encoding.encode(&text).0).unwrap_err();
            assert_eq!(error.to_string(), format!("line {line} is not UTF-8 text; {ADVICE}"));
        }
    }
}

#[test]
fn every_reader_gives_advice_on_utf_16_without_a_byte_order_mark() {
    for error in [
        decode(&utf_16("seed: 42\nLDRU")).unwrap_err().to_string(),
        read_moves(&utf_16("LDRU")[..]).unwrap_err().to_string(),
        replay2048_record::read_position(&utf_16("2 4/0 0")[..]).unwrap_err().to_string(),
    ] {
        assert!(error.ends_with(ADVICE), "{error}");
    }
}

#[test]
fn share_codes_are_found_in_a_chat_log_of_any_encoding() {
    for (encoding, name) in NAMES {
        let mut signed = tiny();
        signed.set_player(name).unwrap();
        let log =
            format!("{name}{}\n\n{name}: {}{name}", signed.to_share_code(), tiny().to_share_code());
        let entries = Source::reader("chat", &*encoding.encode(&log).0).entries();
        let found: Vec<_> = entries
            .iter()
            .map(|entry| (entry.name().to_str().unwrap(), entry.open().unwrap().replay))
            .collect();
        assert_eq!(found, [("chat:1", signed), ("chat:3", tiny())]);
    }
}

#[test]
fn an_episode_in_another_encoding_fails_alone() {
    let log = ["ada", "张伟", "bo"].map(episode).concat();
    let entries = Source::reader("log", &*GBK.encode(&log).0).entries();
    let player = |entry: &Source| match entry.open() {
        Ok(opened) => opened.replay.player().unwrap().to_owned(),
        Err(error) => error.to_string(),
    };
    let refusal = format!("line 2 is not UTF-8 text; {ADVICE}");
    assert_eq!(entries.iter().map(player).collect::<Vec<_>>(), ["ada", &refusal, "bo"]);
}

#[test]
fn the_formats_of_2048verse_are_also_read_from_latin_1() {
    let vrs = tiny().to_vrs().unwrap();
    let vrs = WINDOWS_1252.decode(&vrs).0;
    for (text, format) in [
        (&*vrs, Format::Vrs),
        (&format!("```\n{vrs}\n```"), Format::Vrs),
        ("replay_(!äfCƒ", Format::VerseLegacy),
        ("replay(!äfC", Format::VerseLegacy),
    ] {
        let opened = decode(&WINDOWS_1252.encode(text).0).unwrap();
        assert_eq!(opened.format, format);
        assert_eq!(opened, decode(text.as_bytes()).unwrap());
    }
}
