//! `/g/KEY`: a game's page, its picture, and its downloads.

use axum::extract::Path;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use replay2048_contest::protocol::page_path;
use replay2048_media::{Clip, GameFormat, Hosted, Medium, Notice};
use replay2048_record::{Format, Replay, Timeline};
use serde_json::value::RawValue;

use super::context::{BINARY, HTML, JSON, PNG, RequestContext, TEXT};
use crate::server::http_error::HttpError;
use crate::site::{self, assets};
use crate::store::contests::Contest;
use crate::store::games::{SealedAttempt, Source, StoredGame};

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
    let is_web_page = extension == "html";
    let visit = Visit {
        in_play: if extension.is_empty() || is_web_page {
            context.contest_in_play_for(&found).await?
        } else {
            None
        },
        preview: match found.source {
            Source::Preview(_) => Some(preview_notice(&context).await?),
            _ => None,
        },
    };
    let review = match visit.in_play {
        None if is_web_page => state.services.reviews.ready(found.game_id.clone()).await?,
        _ => None,
    };
    let answer = state.workers.games.load_and_run(state.reader.game(found), move |game| {
        let replay = game.replay()?;
        match resource {
            Resource::Page => {
                context.respond(HTML, page(&context, visit, game, &Timeline::new(replay)).into())
            }
            Resource::Picture => {
                context.respond(PNG, replay2048_media::png(&Timeline::new(replay)).into())
            }
            Resource::File(download) => {
                attachment(&context, &game.key, download, encode(download, replay, review)?)
            }
        }
    });
    Ok((robots, answer.await??).into_response())
}

/// What a game's page says to one viewer in particular.
struct Visit {
    /// The contest in which they have a ranked game under way.
    in_play: Option<Contest>,
    /// It is set if they have only opened the game.
    preview: Option<Notice>,
}

/// `preview.js` adds a button to the notice whose id is `publish`.
async fn preview_notice(context: &RequestContext) -> Result<Notice, HttpError> {
    let may_upload = context.read(|db, viewer| Ok(viewer.may_upload(db.club()?.uploads))).await?;
    let (id, rest) = if may_upload {
        ("publish", "With a link, anyone who has it sees the game, with its name and notes.")
    } else {
        ("preview", "Only members can make a link to a replay.")
    };
    let text = format!(
        "Only this browser can see this replay, which the site forgets within a few hours. {rest}"
    );
    Ok(Notice { id, label: "Not shared", text, link: None })
}

/// The organiser's decisions that keep a game from counting.
fn decisions(attempt: &SealedAttempt) -> impl Iterator<Item = Notice> {
    let notice = |id, label, text| Notice { id, label, text, link: None };
    let disqualified = attempt.disqualified.as_ref().map(|why| {
        let text = format!("The organiser has disqualified this player, so the game does not count. The reason: {why}");
        notice("disqualified", "Disqualified", text)
    });
    let void = attempt.is_void.then(|| {
        notice(
            "void",
            "Void",
            "The organiser has voided this attempt, so it does not count.".into(),
        )
    });
    disqualified.into_iter().chain(void)
}

fn page(context: &RequestContext, visit: Visit, game: StoredGame, timeline: &Timeline) -> String {
    let (key, url, replay) =
        (&game.key, format!("{}{}", context.base(), page_path(&game.key)), timeline.replay());
    // Only another program's format can fail to hold a game.
    let fits = |download: &&Download| download.format != VRS || replay.to_vrs().is_ok();
    let link = |download: &Download| replay2048_media::Download {
        label: download.label.into(),
        link: format!("{key}.{}", download.extension),
        losses: match download.format {
            GameFormat::Replay(format) => replay.losses(format),
            GameFormat::Medium(_) => Vec::new(),
        },
    };
    let closed = visit.in_play.as_ref().map(|contest| Notice {
        id: "no-review",
        label: "No review now",
        text: site::sentence(&site::study_is_closed(&contest.terms)),
        link: Some(("Go to your game".into(), format!("../{}", site::path_to_play(contest)))),
    });
    let study = |link: &str| visit.in_play.is_none().then(|| link.to_owned());
    let (assets, attempt) = (format!("../{}", assets::folder()), game.attempt.as_ref());
    let scripts = [
        visit.preview.as_ref().map(|_| "preview.js".into()),
        visit.in_play.as_ref().and_then(site::give_up_script),
    ];
    let hosted = Hosted {
        scripts: scripts.iter().flatten().map(|script| format!("{assets}{script}")).collect(),
        assets,
        home: Some("../".into()),
        player: attempt
            .and_then(|it| it.member.clone())
            .map(|(id, name)| (name, format!("../u/{id}"))),
        contest: attempt
            .map(|it| (it.contest.heading().into(), format!("../c/{}", it.contest.name))),
        referee: Some(context.state.signer.key()),
        downloads: DOWNLOADS.iter().filter(fits).map(link).collect(),
        review: study(&format!("../api/reviews/{key}")),
        positions: study("../api/positions"),
        practice: study("../practice"),
        notices: visit.preview.into_iter().chain(attempt.into_iter().flat_map(decisions)).collect(),
        no_review: closed,
        flags: attempt.map(|attempt| attempt.flags.clone()).unwrap_or_default(),
        picture: Some(format!("{url}.png")),
        url: Some(url),
    };
    hosted.page(timeline)
}

/// `review` is the JSON for a web page to carry.
fn encode(
    download: &Download,
    replay: Replay,
    review: Option<String>,
) -> Result<Vec<u8>, HttpError> {
    let encoded = match review.and_then(|review| RawValue::from_string(review).ok()) {
        Some(review) => {
            replay2048_media::html_with_review(&Timeline::new(replay), &Clip::default(), &review)
                .map_err(|error| error.to_string())
        }
        None => download.format.encode(&replay).map_err(|error| error.to_string()),
    };
    Ok(encoded.map_err(HttpError::not_found)?.bytes)
}

fn attachment(
    context: &RequestContext,
    key: &str,
    download: &Download,
    bytes: Vec<u8>,
) -> Result<Response, HttpError> {
    let mut response = context.respond(download.content_type, bytes.into())?;
    let name = format!("attachment; filename=\"2048-{}.{}\"", &key[..8], download.extension);
    let name = HeaderValue::try_from(name).expect("a key is hexadecimal");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, name);
    Ok(response)
}
