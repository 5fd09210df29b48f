//! The report that follows a restore. It is also printed when a data folder turns out to hold an
//! older copy of its database.

use replay2048_record::text::counted;
use replay2048_referee::Restored;

/// What the organiser must know, and may have to do, after a restore.
pub(crate) fn consequences(restored: &Restored) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(file) = &restored.replaced {
        lines.push(format!("The database that was there is now {}.", file.display()));
    }
    lines.push(match restored.stopped.len() {
        0 => "No attempt was under way.".into(),
        stopped => format!(
            "Ended {} under way. Each counts as it stood; `contest void` gives its player another.",
            counted(stopped, "attempt")
        ),
    });
    for (contest, player, number) in &restored.stopped {
        lines.push(format!("    {contest}: attempt {number} of {player}"));
    }
    lines.push(match restored.links_updated {
        Some(updated) => format!(
            "Later changes to the members, their devices and the club's settings are kept, so no removed \
             member is back. Invitations that were replaced or withdrawn stay so ({}).",
            counted(updated, "link")
        ),
        None => "Any link that was replaced or withdrawn after the backup works again, and its \
                 replacement does not. Replace it with `contest invite NAME PLAYER --new-link`, \
                 or leave out PLAYER to replace everyone's. The members are as in the backup too, so repeat any \
                 later `member add`, `relink`, `rename` or `remove`."
            .into(),
    });
    lines.push(
        "Players who were invited after the backup need a new `contest invite`. Later games are lost, \
         and later closes and decisions must be made again."
            .into(),
    );
    lines.push("Each contest now lists the restore among its public decisions.".into());
    lines
}
