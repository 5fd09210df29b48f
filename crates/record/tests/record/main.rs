//! The crate's behaviour, through its public items.

mod binary;
mod encodings;
mod episodes;
mod foreign;
mod formats;
mod games;
mod positions;
mod rpl1;
mod seals;
mod seeking;
mod set_up;
mod speedruns;
mod verifying;
