//! `/g/KEY`: a game's page, its picture, and its downloads.

use axum::extract::Path;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use replay2048_contest::protocol::page_path;
use replay2048_media::{GameFormat, Hosted, Medium};
use replay2048_record::{Format, Replay, Timeline};

use super::context::{BINARY, HTML, JSON, RequestContext, TEXT};
use crate::server::http_error::HttpError;
use crate::site::assets;
use crate::store::games::StoredGame;

struct Download {
    format: GameFormat,
    extension: &'static str,
    label: &'static str,
    content_type: &'static str,
}

const VRS: GameFormat = GameFormat::Replay(Format::Vrs);
const DOWNLOADS: [Download; 6] = [
    Download {
        format: GameFormat::Replay(Format::Binary),
        extension: "r2048",
        label: "Replay",
        content_type: BINARY,
    },
    Download {
        format: GameFormat::Replay(Format::Text),
        extension: "txt",
        label: "Text",
        content_type: TEXT,
    },
    Download {
        format: GameFormat::Replay(Format::Json),
        extension: "json",
        label: "JSON",
        content_type: JSON,
    },
    Download {
        format: GameFormat::Replay(Format::ShareCode),
        extension: "code",
        label: "Share code",
        content_type: TEXT,
    },
    Download { format: VRS, extension: "vrs", label: "2048verse", content_type: BINARY },
    Download {
        format: GameFormat::Medium(Medium::Html),
        extension: "html",
        label: "Web page",
        content_type: HTML,
    },
];

enum Resource {
    Page,
    Picture,
    File(&'static Download),
}

pub(super) async fn page_or_download(
    context: RequestContext,
    Path(file): Path<String>,
) -> Result<Response, HttpError> {
    let (key, extension) = file.split_once('.').unwrap_or((&file, ""));
    let found = context.game(key).await?;
    let resource = match extension {
        "" => Resource::Page,
        "png" => Resource::Picture,
        _ => {
            let download = DOWNLOADS.iter().find(|download| download.extension == extension);
            Resource::File(download.ok_or_else(|| HttpError::not_found("there is no such format"))?)
        }
    };
    let (state, robots) =
        (context.state.clone(), found.is_unlisted.then_some([("x-robots-tag", "noindex")]));
    let answer = state.workers.games.load_and_run(state.reader.game(found), move |game| {
        let replay = game.replay()?;
        match resource {
            Resource::Page => {
                context.respond(HTML, page(&context, game, &Timeline::new(replay)).into())
            }
            Resource::Picture => {
                context.respond("image/png", replay2048_media::png(&Timeline::new(replay)).into())
            }
            Resource::File(download) => attachment(&context, &game.key, download, &replay),
        }
    });
    Ok((robots, answer.await??).into_response())
}

fn page(context: &RequestContext, game: StoredGame, timeline: &Timeline) -> String {
    let (key, url) = (&game.key, format!("{}{}", context.base(), page_path(&game.key)));
    // Only another program's format can fail to hold a game.
    let fits = |download: &&Download| download.format != VRS || timeline.replay().to_vrs().is_ok();
    let link =
        |download: &Download| (download.label.into(), format!("{key}.{}", download.extension));

    let hosted = Hosted {
        assets: format!("../{}", assets::folder()),
        home: Some("../".into()),
        contest: game.contest.map(|name| format!("../c/{name}")),
        referee: Some(context.state.signer.key()),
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
) -> Result<Response, HttpError> {
    let encoded =
        download.format.encode(replay).map_err(|error| HttpError::not_found(error.to_string()))?;
    let mut response = context.respond(download.content_type, encoded.bytes.into())?;
    let name = format!("attachment; filename=\"2048-{}.{}\"", &key[..8], download.extension);
    let name = HeaderValue::try_from(name).expect("a key is hexadecimal");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, name);
    Ok(response)
}
