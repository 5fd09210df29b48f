//! `serve`: runs the referee and its site.

use std::sync::atomic::Ordering;
use std::time::Duration;

use replay2048_contest::{BaseUrl, Link, Phase};
use replay2048_referee::Settings;
use replay2048_referee::server::Server;
use tracing_subscriber::filter::LevelFilter;

use crate::args::DataFolder;
use crate::failure::{Exit, Outcome};
use crate::output;
use crate::process::interrupt;

/// Run a referee and its website, for playing contests and for watching and sharing games
///
/// The referee deals each new tile only after it has recorded the move, and seals (signs) each
/// finished game. A new data folder comes with free play and a daily contest, so you can play
/// straight away. Add people with `member add`, and contests with `contest new` or `series new`, even while the server runs.
///
/// To let in phones on your own network, use --listen 0.0.0.0:2048. For players elsewhere, put the
/// server behind a TLS proxy.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 serve        # then open http://127.0.0.1:2048 in a browser, or:
  replay2048 play --contest http://127.0.0.1:2048/c/lobby --player ada

The first line of output gives the address and the public key. Ctrl-C stops the server safely.")]
pub(crate) struct Args {
    /// The address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:2048")]
    listen: String,

    /// The address that players use, if the server is behind a proxy. It is remembered for later
    /// runs
    #[arg(long, value_name = "URL")]
    public_url: Option<BaseUrl>,

    /// Forget the remembered public URL, and make links from the --listen address
    #[arg(long, conflicts_with = "public_url")]
    no_public_url: bool,

    #[command(flatten)]
    data: DataFolder,

    /// Refuse new uploads of games in this run, whatever `club set` says. Games that were already uploaded are still shown
    #[arg(long)]
    no_uploads: bool,

    /// The total space allowed for uploaded games
    #[arg(long, value_name = "MiB", default_value_t = Server::DEFAULT_UPLOAD_ROOM >> 20)]
    #[arg(conflicts_with = "no_uploads")]
    upload_room: u64,

    /// Print the address and the key as a JSON object
    #[arg(long)]
    json: bool,

    /// Also log the start and the end of each attempt
    #[arg(long, short)]
    verbose: bool,
}

#[derive(serde::Serialize)]
struct StartupRow {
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
        // By default, exceeding a limit on file size kills the process. With a handler, only the
        // write fails, as it does on a full disk.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())
            .map_err(crate::failure::Failure::error)?;
        let referee = self.data.open_or_create()?;
        let room = if self.no_uploads { 0 } else { self.upload_room.saturating_mul(1 << 20) };
        let remembered = match self.public_url {
            None if !self.no_public_url => referee.public_url()?,
            _ => None,
        };
        let public_url = self.public_url.or(remembered.clone());
        let server = Server::bind(referee, &self.listen, public_url)?.with_upload_room(room);
        if let Some(url) = remembered {
            output::message(format_args!(
                "note: listening on {}, with the public URL {url} as before; --no-public-url \
                 forgets it",
                server.address()
            ));
        }
        let Settings { joining, uploads, .. } = server.public_defaults();
        let taken = [
            joining.map(|it| format!("--joining {it}")),
            uploads.map(|it| format!("--uploads {it}")),
        ];
        if taken.iter().any(Option::is_some) {
            output::message(format_args!(
                "note: others can reach this server, so it has taken {}; `member add` lets people in, and \
                 `club set` changes that",
                taken.into_iter().flatten().collect::<Vec<_>>().join(" and ")
            ));
        }
        let (url, key) = (server.url().to_string(), server.key().to_string());
        if self.json {
            output::line(output::json(&StartupRow {
                url,
                key,
                listen: server.address().to_string(),
            }))?;
        } else {
            output::line(format_args!("url {url} key {key}"))?;
            output::message(format_args!("The site: {url}/"));
            for listing in server
                .referee()
                .listings()?
                .into_iter()
                .filter(|listing| listing.terms.open_entry && listing.phase == Phase::Open)
            {
                let link = Link::new(server.url().clone(), listing.terms.name, None);
                output::message(format_args!("Open to anyone: replay2048 play --contest {link}"));
            }
        }
        server.run(move || {
            while !stop.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(50));
            }
        })?;
        Ok(Exit::Success)
    }
}
