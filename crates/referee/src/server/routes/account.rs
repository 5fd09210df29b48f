//! `/api/me`: what a member can see and change of their own membership.

use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use qrcode::{Color, EcLevel, QrCode};
use replay2048_contest::MemberLink;
use replay2048_contest::club::Joining;
use serde::{Deserialize, Serialize};

use super::context::{RequestContext, json_response, read_json};
use super::sessions::closed_to_strangers;
use crate::limits;
use crate::server::http_error::HttpError;

pub(super) async fn show(context: RequestContext) -> Result<Response, HttpError> {
    let device = context.device().await?.ok_or_else(HttpError::signed_out)?;
    let account =
        context.state.reader.read(move |db| db.account(&device.member, device.id)).await?;
    Ok(context.renewing_cookie(json_response(StatusCode::OK, &account)))
}

#[derive(Deserialize)]
struct Change {
    /// A guest's new name.
    player: Option<String>,
    /// A new password, or an empty one to have none.
    password: Option<String>,
}

/// `PATCH /api/me`. Only the organiser renames a member, so that a name which they have changed stays so.
pub(super) async fn change(context: RequestContext, body: Body) -> Result<Response, HttpError> {
    context.admit_change()?;
    let Change { player, password } = read_json(body).await?;
    context.device().await?.ok_or_else(|| context.refuse(HttpError::signed_out()))?;
    let (accounts, from) = (&context.state.services.accounts, context.address());
    if player.is_some() {
        accounts.admit_join(from)?;
    }
    let hash = match password.as_deref() {
        Some("") => Some(None),
        Some(password) => Some(Some(accounts.hash_password(password, from).await?)),
        None => None,
    };
    let account = context.write_as_member(move |tx, device, now| {
        let mut member = device.member.clone();
        match (&player, &member.name) {
            (Some(new), Some(old)) if new != old => {
                return Ok(Err(HttpError::forbidden(
                    "only the organiser can change a member's name",
                )));
            }
            (Some(_), None) if tx.club()?.joining != Joining::Open => {
                return Ok(Err(closed_to_strangers()));
            }
            (Some(name), None) => member.name = Some(tx.name_member(&member, name, now)?),
            (None, None) if hash.is_some() => {
                return Ok(Err(HttpError::forbidden(
                    "a password goes with a name; take one first",
                )));
            }
            _ => {}
        }
        hash.iter().try_for_each(|hash| tx.set_password_hash(member.id, hash.as_deref()))?;
        tx.account(&member, device.id).map(Ok)
    });
    Ok(json_response(StatusCode::OK, &account.await?))
}

/// `DELETE /api/me`: erases the member, as the organiser's removal does.
pub(super) async fn delete(context: RequestContext) -> Result<Response, HttpError> {
    context.admit_change()?;
    let signer = context.state.signer.clone();
    context
        .write_as_member(move |tx, device, now| {
            tx.remove_member(&signer, device.member.id, now).map(Ok)
        })
        .await?;
    Ok(context.with_cookie(StatusCode::NO_CONTENT.into_response(), &[]))
}

#[derive(Serialize)]
struct DeviceLink {
    link: String,
    token: String,
    /// The seconds for which it works.
    lasts: u64,
    /// The link as a QR code: rows of `1` for dark and `0` for light.
    qr: Option<Vec<String>>,
}

/// `POST /api/me/links`: makes a link that signs in one more device.
pub(super) async fn link_device(context: RequestContext) -> Result<Response, HttpError> {
    context.admit_change()?;
    let token = context
        .write_as_member(|tx, device, now| tx.add_device_link(device.member.id, now).map(Ok))
        .await?;
    let link = MemberLink { base: context.base(), token: token.clone() }.to_string();
    let (qr, lasts) = (qr_rows(&link), limits::DEVICE_LINK_LIFE.as_secs());
    Ok(json_response(StatusCode::CREATED, &DeviceLink { link, token, lasts, qr }))
}

fn qr_rows(text: &str) -> Option<Vec<String>> {
    let code = QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
    let digit = |module: &Color| module.select('1', '0');
    Some(code.to_colors().chunks(code.width()).map(|row| row.iter().map(digit).collect()).collect())
}

/// `DELETE /api/me/devices/ID`.
pub(super) async fn revoke(
    context: RequestContext,
    Path(id): Path<i64>,
) -> Result<Response, HttpError> {
    context.admit_change()?;
    match context
        .write_as_member(move |tx, device, _| tx.revoke_device(device.member.id, id).map(Ok))
        .await?
    {
        true => Ok(StatusCode::NO_CONTENT.into_response()),
        false => Err(HttpError::not_found("you have no such device")),
    }
}
