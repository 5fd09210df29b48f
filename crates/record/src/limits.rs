//! The most that a replay may hold. Readers and writers enforce the same limits.

/// Moves in one game.
pub const MOVES: usize = 10_000_000;
/// Bytes in one file or stream.
pub const INPUT_BYTES: usize = 256 << 20;
/// Bytes of text that is not UTF-8, and so may take three times the memory once decoded.
pub const RECODED_BYTES: usize = 64 << 20;
/// Characters in a player's name.
pub const PLAYER_CHARS: usize = 64;
/// Bytes in the game's note, or in a bookmark's.
pub const NOTE_BYTES: usize = 4 << 10;
/// Bookmarks in one game.
pub const BOOKMARKS: usize = 10_000;
/// Files in one zip archive, share codes in one text, or games in one episode log.
pub const BUNDLED_ENTRIES: usize = 100_000;
/// Bytes that one zip archive unpacks to, with any archives in it.
pub const UNPACKED_BYTES: u64 = 512 << 20;

/// The limit that was exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    /// See [`MOVES`].
    #[error("the game is past the limit of 10,000,000 moves")]
    Moves,
    /// See [`INPUT_BYTES`].
    #[error("the file is past the limit of 256 MiB")]
    Input,
    /// See [`RECODED_BYTES`].
    #[error("the file is past the limit of 64 MiB for text that is not UTF-8")]
    Recoded,
    /// See [`PLAYER_CHARS`].
    #[error("the player's name is past the limit of 64 characters")]
    Player,
    /// See [`NOTE_BYTES`].
    #[error("a note is past the limit of 4 KiB")]
    Note,
    /// See [`BOOKMARKS`].
    #[error("the game is past the limit of 10,000 bookmarks")]
    Bookmarks,
    /// A bookmark or a time belongs to a move that the game does not have.
    #[error("a bookmark or a time lies past the last move")]
    PastTheEnd,
    /// See [`BUNDLED_ENTRIES`].
    #[error("it is past the limit of 100,000 entries in one file")]
    BundledEntries,
    /// See [`UNPACKED_BYTES`].
    #[error("the archive is past the limit of 512 MiB when unpacked")]
    Unpacked,
}

impl LimitError {
    /// Fails with this error unless the value is `within` the limit.
    pub(crate) fn fail_unless(self, within: bool) -> Result<(), Self> {
        if within { Ok(()) } else { Err(self) }
    }
}

/// Checks a player's name against [`PLAYER_CHARS`].
pub fn check_player(name: &str) -> Result<(), LimitError> {
    LimitError::Player.fail_unless(name.chars().nth(PLAYER_CHARS).is_none())
}

pub(crate) fn check_size(bytes: usize) -> Result<(), LimitError> {
    LimitError::Input.fail_unless(bytes <= INPUT_BYTES)
}

pub(crate) fn check_text_size(bytes: &[u8]) -> Result<(), LimitError> {
    LimitError::Recoded.fail_unless(bytes.len() <= RECODED_BYTES || str::from_utf8(bytes).is_ok())
}

/// Refuses a text in which more than `max` bytes stand for moves. Parsing would refuse it too, but
/// only after seconds.
pub(crate) fn check_move_bytes(
    text: &str,
    max: usize,
    is_counted: impl Fn(u8) -> bool,
) -> Result<(), LimitError> {
    // Each chunk's count fits in a byte, so this compiles to vector instructions.
    let chunks = text
        .as_bytes()
        .chunks(128)
        .map(|chunk| chunk.iter().map(|&byte| u8::from(is_counted(byte))).sum::<u8>());
    LimitError::Moves
        .fail_unless(text.len() <= max || chunks.map(usize::from).sum::<usize>() <= max)
}
