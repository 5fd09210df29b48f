//! Deleting a game permanently, with everything that is stored about it.

use replay2048_record::Library;

use super::{Change, Label, Labels, Listing};
use crate::games::{Games, LibraryError, OutputFile};

impl Listing {
    /// Removes this game from the bin of `library`, with its label and its link to an output file.
    pub fn delete_for_good(&self, library: &Library) -> Result<(), LibraryError> {
        let (games, entry) = (Games::of(library), self.entry());
        games.bin().delete(entry)?;
        // If the game was imported again while this copy was in the bin, the two share a label and
        // a link, which must stay.
        if games.find_same_name(entry).is_none() {
            OutputFile::forget(library, entry.path());
            if *self.label() != Label::default() {
                Labels::store(library, entry, &Change::Clear)?;
            }
        }
        Ok(())
    }
}
