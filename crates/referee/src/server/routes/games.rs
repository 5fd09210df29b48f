//! `/g/KEY`: a game's page, its picture, and its downloads.

use axum::extract::Path;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use replay2048_contest::protocol::page_path;
use replay2048_media::{GameFormat, Hosted, Medium};
use replay2048_record::{Format, Replay, Timeline};

use super::context::{BINARY, HTML, JSON, RequestContext, TEXT};
use crate::server::failure::Failure;
use crate::site::assets;
use crate::store::games::{Game, Key};

struct Download {
    format: GameFormat,
    label: &'static str,
    kind: &'static str,
}

impl Download {
    fn extension(&self) -> &'static str {
        match self.format {
            // A share code is pasted and not saved, so only the site gives it an extension.
            GameFormat::Replay(Format::ShareCode) => "code",
            format => format.extensions()[0],
        }
    }
}

const VRS: GameFormat = GameFormat::Replay(Format::Vrs);
const DOWNLOADS: [Download; 6] = [
    Download { format: GameFormat::Replay(Format::Binary), label: "Replay", kind: BINARY },
    Download { format: GameFormat::Replay(Format::Text), label: "Text", kind: TEXT },
    Download { format: GameFormat::Replay(Format::Json), label: "JSON", kind: JSON },
    Download { format: GameFormat::Replay(Format::ShareCode), label: "Share code", kind: TEXT },
    Download { format: VRS, label: "2048verse", kind: BINARY },
    Download { format: GameFormat::Medium(Medium::Html), label: "Web page", kind: HTML },
];

enum Wanted {
    Page,
    Picture,
    File(&'static Download),
}

pub(super) async fn page_or_download(
    context: RequestContext,
    Path(file): Path<String>,
) -> Result<Response, Failure> {
    let (key, extension) = file.split_once('.').unwrap_or((&file, ""));
    let key = Key::parse(key).ok_or_else(Failure::no_game)?;
    let wanted = match extension {
        "" => Wanted::Page,
        "png" => Wanted::Picture,
        _ => {
            let download = DOWNLOADS.iter().find(|it| it.extension() == extension);
            Wanted::File(download.ok_or_else(|| Failure::not_found("there is no such form"))?)
        }
    };
    let state = context.state.clone();
    let load = async { state.reader.game(key).await?.ok_or_else(Failure::no_game) };
    let answer = state.workers.games.load_and_run(load, move |game| {
        let replay = game.replay()?;
        match wanted {
            Wanted::Page => {
                context.answer(HTML, page(&context, game, &Timeline::new(replay)).into())
            }
            Wanted::Picture => {
                context.answer("image/png", replay2048_media::png(&Timeline::new(replay)).into())
            }
            Wanted::File(download) => attachment(&context, &game.key, download, &replay),
        }
    });
    answer.await?
}

fn page(context: &RequestContext, game: Game, timeline: &Timeline) -> String {
    let (key, url) = (&game.key, format!("{}{}", context.base(), page_path(&game.key)));
    // Only another program's format can fail to hold a game.
    let fits = |it: &&Download| it.format != VRS || timeline.replay().to_vrs().is_ok();
    let link = |it: &Download| (it.label.into(), format!("{key}.{}", it.extension()));

    let hosted = Hosted {
        assets: format!("../{}", assets::folder()),
        home: Some("../".into()),
        contest: game.contest.map(|name| format!("../c/{name}")),
        referee: Some(context.state.key),
        downloads: DOWNLOADS.iter().filter(fits).map(link).collect(),
        review: Some(format!("../api/reviews/{key}")),
        flags: game.flags,
        picture: Some(format!("{url}.png")),
        url: Some(url),
    };
    hosted.page(timeline)
}

fn attachment(
    context: &RequestContext,
    key: &str,
    download: &Download,
    replay: &Replay,
) -> Result<Response, Failure> {
    let encoded =
        download.format.encode(replay).map_err(|error| Failure::not_found(error.to_string()))?;
    let mut response = context.answer(download.kind, encoded.bytes.into())?;
    let name = format!("attachment; filename=\"2048-{}.{}\"", &key[..8], download.extension());
    let name = HeaderValue::try_from(name).expect("a key is hexadecimal");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, name);
    Ok(response)
}
