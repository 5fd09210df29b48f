use std::sync::atomic::Ordering;
use std::time::Duration;

use replay2048_contest::{BaseUrl, Link, Phase};
use replay2048_referee::server::Server;
use tracing_subscriber::filter::LevelFilter;

use crate::args::DataFolder;
use crate::failure::{Exit, Outcome};
use crate::output;
use crate::process::interrupt;

/// Run a referee and its site, to play contests, watch them and share games from a browser
///
/// It deals each tile only after the move is on record, and seals each game. A new data folder has
/// an open contest, lobby, so this is enough to play. Make others with `contest new`, before or
/// while it runs. For phones on your own network, listen on 0.0.0.0:2048. For players elsewhere, put
/// a TLS proxy in front.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 serve        # then open http://127.0.0.1:2048 in a browser, or:
  replay2048 play --contest http://127.0.0.1:2048/c/lobby --player ada

Its first line gives the address and the public key. Ctrl-C stops it, and loses nothing.")]
pub(crate) struct Args {
    /// The address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:2048")]
    listen: String,

    /// The address that players use, if it is a proxy's; it is remembered for later starts
    #[arg(long, value_name = "URL")]
    public_url: Option<BaseUrl>,

    /// Forget the public URL, and make links from the address that it listens on
    #[arg(long, conflicts_with = "public_url")]
    no_public_url: bool,

    #[command(flatten)]
    data: DataFolder,

    /// Take no uploads of games; those that it has are still shown
    #[arg(long)]
    no_uploads: bool,

    /// The space that uploaded games may take up in all
    #[arg(long, value_name = "MiB", default_value_t = Server::DEFAULT_UPLOAD_ROOM >> 20)]
    #[arg(conflicts_with = "no_uploads")]
    upload_room: u64,

    /// Print the first line as a JSON object
    #[arg(long)]
    json: bool,

    /// Also log each attempt as its player starts and ends it
    #[arg(long, short)]
    verbose: bool,
}

#[derive(serde::Serialize)]
struct Greeting {
    url: String,
    key: String,
    listen: String,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let level = if self.verbose { LevelFilter::DEBUG } else { LevelFilter::INFO };
        let log = tracing_subscriber::fmt().with_max_level(level).with_target(false);
        log.with_writer(std::io::stderr).log_internal_errors(false).init();
        let stop = interrupt::watch()?;
        // Handled, a limit on file sizes fails the write, as a full disk does, and not the process.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())
            .map_err(crate::failure::Failure::trouble)?;
        let referee = self.data.open_or_create()?;
        let contests = referee.contests()?;
        let room = if self.no_uploads { 0 } else { self.upload_room.saturating_mul(1 << 20) };
        let remembered = match self.public_url {
            None if !self.no_public_url => referee.public_url()?,
            _ => None,
        };
        let public_url = self.public_url.or(remembered.clone());
        let server = Server::bind(referee, &self.listen, public_url)?.with_upload_room(room);
        if let Some(url) = remembered {
            output::remark(format_args!(
                "note: listening on {}, with the public URL {url} as before; --no-public-url \
                 forgets it",
                server.address()
            ));
        }
        let (url, key) = (server.url().to_string(), server.key().to_string());
        if self.json {
            output::line(output::json(&Greeting {
                url,
                key,
                listen: server.address().to_string(),
            }))?;
        } else {
            output::line(format_args!("url {url} key {key}"))?;
            output::remark(format_args!("The site: {url}/"));
            let listings = contests.into_iter().map(|contest| contest.listing);
            for listing in listings.filter(|it| it.terms.open_entry && it.phase == Phase::Open) {
                let link = Link::new(server.url().clone(), listing.terms.name, None);
                output::remark(format_args!("Open to anyone: replay2048 play --contest {link}"));
            }
        }
        server.run(move || {
            while !stop.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(50));
            }
        })?;
        Ok(Exit::Done)
    }
}
