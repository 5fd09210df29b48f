use std::path::PathBuf;

use replay2048_record::Form;
use replay2048_record::text::grouped;

use crate::failure::{Exit, Outcome};
use crate::{input, output};

const CHAT_MESSAGE_CHARS: usize = 2000;

/// Print a share code: the game in one line, for pasting into a chat
///
/// Every command that takes a replay takes the code, and so does the menu. It leaves out times,
/// notes and bookmarks.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 share last")]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (name, opened) = input::open(&self.replay)?;
        input::note_if_rejected(&name, &opened.replay);
        let code = opened.replay.to_share_code();
        output::line(&code)?;
        output::note_losses("a share code", &opened.replay.losses(Form::ShareCode));
        if code.len() > CHAT_MESSAGE_CHARS {
            let length = grouped(code.len() as u64);
            output::remark(format_args!(
                "note: at {length} characters, it is too long for some chats; send a file there"
            ));
        }
        Ok(Exit::Done)
    }
}
