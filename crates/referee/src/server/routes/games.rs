//! `/g/KEY`: a game's page, its picture, and its downloads.

use axum::extract::Path;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use replay2048_contest::protocol::page_path;
use replay2048_media::{Clip, Hosted};
use replay2048_record::{Format, Timeline};

use super::context::{BINARY, HTML, JSON, RequestContext, TEXT};
use crate::server::failure::Failure;
use crate::site::assets;
use crate::store::games::{Game, Key};

struct Download {
    extension: &'static str,
    label: &'static str,
    kind: &'static str,
    /// `None` for the page that stands alone.
    format: Option<Format>,
}

const DOWNLOADS: [Download; 6] = [
    Download { extension: "r2048", label: "Replay", kind: BINARY, format: Some(Format::Binary) },
    Download { extension: "txt", label: "Text", kind: TEXT, format: Some(Format::Text) },
    Download { extension: "json", label: "JSON", kind: JSON, format: Some(Format::Json) },
    Download {
        extension: "code",
        label: "Share code",
        kind: TEXT,
        format: Some(Format::ShareCode),
    },
    Download { extension: "vrs", label: "2048verse", kind: BINARY, format: Some(Format::Vrs) },
    Download { extension: "html", label: "Web page", kind: HTML, format: None },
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
            let download = DOWNLOADS.iter().find(|it| it.extension == extension);
            Wanted::File(download.ok_or_else(|| Failure::not_found("there is no such form"))?)
        }
    };
    let shared = context.shared.clone();
    let load = async { shared.game(key).await?.ok_or_else(Failure::no_game) };
    let answer = shared.game_worker.load_and_run(load, move |game| {
        let timeline = Timeline::new(game.replay()?);
        match wanted {
            Wanted::Page => context.answer(HTML, page(&context, game, &timeline).into()),
            Wanted::Picture => context.answer("image/png", replay2048_media::png(&timeline).into()),
            Wanted::File(download) => attachment(&context, &game.key, download, &timeline),
        }
    });
    answer.await?
}

fn page(context: &RequestContext, game: Game, timeline: &Timeline) -> String {
    let (key, url) = (&game.key, format!("{}{}", context.base(), page_path(&game.key)));
    // Only another program's format can fail to hold a game.
    let fits =
        |it: &&Download| it.format != Some(Format::Vrs) || timeline.replay().to_vrs().is_ok();
    let link = |it: &Download| (it.label.into(), format!("{key}.{}", it.extension));

    let hosted = Hosted {
        assets: format!("../{}", assets::folder()),
        home: Some("../".into()),
        contest: game.contest.map(|name| format!("../c/{name}")),
        referee: Some(context.shared.key),
        downloads: DOWNLOADS.iter().filter(fits).map(link).collect(),
        review: Some(format!("../api/reviews/{key}")),
        flags: game.findings,
        picture: Some(format!("{url}.png")),
        url: Some(url),
    };
    hosted.page(timeline)
}

fn attachment(
    context: &RequestContext,
    key: &str,
    download: &Download,
    timeline: &Timeline,
) -> Result<Response, Failure> {
    let bytes = match download.format {
        Some(format) => timeline.replay().to_format(format).map_err(|error| error.to_string()),
        None => replay2048_media::html(timeline, &Clip::default())
            .map(|page| page.bytes)
            .map_err(|error| error.to_string()),
    };

    let mut response = context.answer(download.kind, bytes.map_err(Failure::not_found)?.into())?;
    let name = format!("attachment; filename=\"2048-{}.{}\"", &key[..8], download.extension);
    let name = HeaderValue::try_from(name).expect("a key is hexadecimal");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, name);
    Ok(response)
}
