//! Whether Latin-1 bytes could be taken for GB18030, the Chinese national encoding.
//!
//! The bytes that we write depend on the answer, so it is computed here and not by a crate that
//! could change.

/// The four bytes of U+10FFFF.
const LAST_CHARACTER: [u8; 4] = [0xe3, 0x32, 0x9a, 0x35];

/// Whether the bytes are valid GB18030. The answer is exact if no byte is from 0x80 to 0x8f, which
/// are control codes in Latin-1.
pub(super) fn is_valid(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [] => return true,
            [..=0x7f, rest @ ..] | [0x81..=0xfe, 0x40..=0x7e | 0x80..=0xfe, rest @ ..] => rest,
            [0x81..=0xfe, b'0'..=b'9', 0x81..=0xfe, b'0'..=b'9', rest @ ..]
                if bytes[..4] <= LAST_CHARACTER[..] =>
            {
                rest
            }
            _ => return false,
        }
    }
}
