//! Unsigned LEB128: seven bits in each byte, the lowest first, with the top bit set if more follow.

pub(super) enum Error {
    Truncated,
    TooLong,
}

pub(super) fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes a number of at most `max_bytes` bytes off the front. A `u64` has room for nine.
pub(super) fn read(bytes: &mut &[u8], max_bytes: usize) -> Result<u64, Error> {
    let mut number = 0;
    for place in 0..max_bytes {
        let byte = *bytes.split_off_first().ok_or(Error::Truncated)?;
        number |= u64::from(byte & 0x7f) << (7 * place);
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(Error::TooLong)
}
