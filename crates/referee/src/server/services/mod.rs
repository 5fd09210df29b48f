//! The site's work that outlasts one request.

pub(crate) mod active_players;
pub(crate) mod flagging;
pub(crate) mod reviews;
pub(crate) mod spectators;
pub(crate) mod standings;
pub(crate) mod uploads;
