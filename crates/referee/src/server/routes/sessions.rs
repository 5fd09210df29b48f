//! Joining the club, and signing in and out.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use replay2048_contest::club::{Account, Joining, SignedIn};
use replay2048_contest::protocol::RefusalKind;
use replay2048_record::Moment;
use serde::{Deserialize, Serialize};

use super::context::{RequestContext, json_response, read_json};
use crate::server::http_error::HttpError;
use crate::store::Transaction;
use crate::store::access::Viewer;
use crate::store::members::Member;
use crate::{Result, limits};

/// The body of a request to join or to sign in.
#[derive(Deserialize)]
struct Credentials {
    player: Option<String>,
    password: Option<String>,
    token: Option<String>,
    /// What to call the device in its member's list.
    device: Option<String>,
}

/// An account, with a token if the device is new.
type Admitted = (Account, Option<String>);

pub(super) fn closed_to_strangers() -> HttpError {
    HttpError::forbidden("this club is by invitation; ask its organiser for a link")
}

fn wrong(message: &str) -> HttpError {
    HttpError::new(StatusCode::UNAUTHORIZED, RefusalKind::BadToken, message)
}

/// `POST /api/members`: makes a member, or a guest if there is no name.
pub(super) async fn join(context: RequestContext, body: Body) -> Result<Response, HttpError> {
    context.admit_change()?;
    let Credentials { player, device, .. } = read_json(body).await?;
    let (accounts, from) = (&context.state.services.accounts, context.address());
    if player.is_some() { accounts.admit_join(from) } else { accounts.admit_guest(from) }?;
    let admitted = context.write(move |tx, viewer, now| {
        if viewer.device.is_some() {
            return Ok(Err(HttpError::conflict("this device is signed in already")));
        } else if tx.club()?.joining != Joining::Open {
            return Ok(Err(closed_to_strangers()));
        } else if tx.count_lapsing_members()? >= limits::LAPSING_MEMBERS {
            let message = "this club has no room for more newcomers just now";
            return Ok(Err(HttpError::over_limit(StatusCode::INSUFFICIENT_STORAGE, message)));
        }
        let member = tx.add_visitor(player.as_deref(), now)?;
        admit(tx, viewer, &member, device, now).map(Ok)
    });
    Ok(answer(&context, StatusCode::CREATED, admitted.await?))
}

/// `POST /api/session`: signs in with a link's token, or with a name and a password.
pub(super) async fn sign_in(context: RequestContext, body: Body) -> Result<Response, HttpError> {
    context.admit_change()?;
    let admitted = match read_json(body).await? {
        Credentials { token: Some(token), device, .. } => with_link(&context, token, device).await,
        Credentials { player: Some(name), password: Some(password), device, .. } => {
            with_password(&context, name, &password, device).await
        }
        _ => Err(HttpError::malformed("give a token, or a player and a password")),
    };
    Ok(answer(&context, StatusCode::OK, admitted?))
}

async fn with_link(
    context: &RequestContext,
    token: String,
    device: Option<String>,
) -> Result<Admitted, HttpError> {
    let admitted = context.write(move |tx, viewer, now| {
        let Some(member) = tx.member_with_link(&token, now)? else {
            return Ok(Err(wrong(
                "that link is cut short, used up or replaced; get another from a device that is signed in, or from the organiser",
            )));
        };
        tx.use_link(&token, now)?;
        admit(tx, viewer, &member, device, now).map(Ok)
    });
    admitted.await
}

async fn with_password(
    context: &RequestContext,
    name: String,
    password: &str,
    device: Option<String>,
) -> Result<Admitted, HttpError> {
    let refusal = || wrong("that name has another password, or none");
    let stored = context.state.reader.read(move |db| {
        let Some(member) = db.member_called(&name)? else { return Ok(None) };
        Ok(db.password_hash(member.id)?.map(|hash| (member.id, hash)))
    });
    let (stored, accounts) = (stored.await?, &context.state.services.accounts);
    let is_right = accounts.check_password(password, stored.clone(), context.address()).await?;
    let (id, hash) = stored.filter(|_| is_right).ok_or_else(|| context.refuse(refusal()))?;
    let admitted = context.write(move |tx, viewer, now| match tx.member(id)? {
        // The password may have been changed while it was being checked.
        Some(member) if tx.password_hash(id)? == Some(hash) => {
            admit(tx, viewer, &member, device, now).map(Ok)
        }
        _ => Ok(Err(refusal())),
    });
    admitted.await
}

/// Signs the viewer's device in as the member, in place of anyone else.
fn admit(
    tx: &Transaction,
    viewer: &Viewer,
    member: &Member,
    label: Option<String>,
    now: Moment,
) -> Result<Admitted> {
    match &viewer.device {
        Some(device) if device.member.id == member.id => {
            return Ok((tx.account(member, device.id)?, None));
        }
        Some(device) => _ = tx.revoke_device(device.member.id, device.id)?,
        None => {}
    }
    let label = label.filter(|label| !label.trim().is_empty());
    let (device, token) = tx.add_device(member.id, label.as_deref().unwrap_or("A program"), now)?;
    tx.postpone_lapse(member.id, now)?;
    Ok((tx.account(member, device)?, Some(token)))
}

fn answer(context: &RequestContext, status: StatusCode, (account, token): Admitted) -> Response {
    let tokens: Vec<String> = token.iter().cloned().chain(context.cookie_tokens()).collect();
    let is_browser = context.header("origin").is_some();
    let signed_in = SignedIn { account, token: token.filter(|_| !is_browser) };
    context.with_cookie(json_response(status, &signed_in), &tokens)
}

/// `DELETE /api/session`: signs this device out.
pub(super) async fn sign_out(context: RequestContext) -> Result<Response, HttpError> {
    context.admit_change()?;
    let revoke = context.write(|tx, viewer, _| match &viewer.device {
        Some(device) => tx.revoke_device(device.member.id, device.id).map(Ok),
        None => Ok(Ok(false)),
    });
    revoke.await?;
    Ok(context.with_cookie(StatusCode::NO_CONTENT.into_response(), &[]))
}

#[derive(Deserialize)]
struct Presentation {
    token: String,
    attach: Option<bool>,
}

#[derive(Serialize)]
struct Presented {
    contest: String,
    player: String,
    /// Whether the entry is the member's who presented it.
    attached: bool,
    /// Why it is not, if a member presented it.
    why: Option<String>,
}

/// `POST /api/entries`: presents the token of a single contest. That lets a browser see the contest if it is
/// private, and makes the entry the member's who is signed in.
pub(super) async fn present(context: RequestContext, body: Body) -> Result<Response, HttpError> {
    context.admit_change()?;
    let Presentation { token, attach } = read_json(body).await?;
    let attach = attach.unwrap_or(true);
    let presented = context.write({
        let token = token.clone();
        move |tx, viewer, _| {
            let Some((entry, contest)) = tx.entry_with_token(&token)? else {
                return Ok(Err(wrong("that link is cut short, replaced or withdrawn")));
            };
            let member = viewer.member().filter(|member| attach && !member.is_guest());
            let why = member.map(|member| tx.claim_entry(member, &contest, entry)).transpose()?;
            let why = why.and_then(Result::err);
            let (player, attached) = (tx.entry_name(entry)?, member.is_some() && why.is_none());
            let presented =
                Presented { contest: contest.terms.name.to_string(), player, attached, why };
            Ok(Ok((presented, contest.terms.private)))
        }
    });
    let (presented, is_private) = presented.await?;
    let response = json_response(StatusCode::OK, &presented);
    if !is_private || presented.attached {
        return Ok(response);
    }
    // The device's token is first, and must not be the one that makes room.
    let mut tokens = context.cookie_tokens();
    tokens.retain(|other| *other != token);
    tokens.insert(tokens.len().min(1), token);
    Ok(context.with_cookie(response, &tokens))
}
