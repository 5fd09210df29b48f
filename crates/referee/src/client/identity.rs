//! Deciding whom a session plays as: an invited player, the member who is signed in, or someone who joins one
//! contest by name.

use replay2048_contest::names::search_key;
use replay2048_contest::protocol::RefusalKind;
use replay2048_contest::{Link, Listing};
use replay2048_library::{ContestFolder, SignIn};
use replay2048_record::Library;
use serde_json::{Value, json};

use super::api::ContestApi;
use super::files::Files;
use super::http::Method;
use super::{Entrant, Error, Membership, club};

pub(super) struct Identity {
    pub(super) files: Files,
    /// The token for `hello`, unless the player has yet to join.
    pub(super) token: Option<String>,
    /// The token of the member who is signed in, if the entry that `token` is for should become theirs.
    pub(super) member_token: Option<String>,
}

/// The entrant, with a link to a series replaced by one to its latest round.
pub(super) fn resolve_series(entrant: &Entrant, library: &Library) -> Result<Entrant, Error> {
    let mut link = entrant.link.clone();
    if link.is_series() {
        let listing =
            first_fetch(&mut ContestApi::new(&link)?, entrant, library, ContestApi::series)?;
        let round = listing.series.round_name(listing.round).filter(|_| listing.round > 0);
        let not_begun =
            || RefusalKind::NotOpen.saying("the first round of this series has not opened");
        let round = round.ok_or_else(|| Error::Refused(not_begun()))?;
        link = Link::new(link.base().clone(), round, link.token().map(str::to_owned));
    }
    Ok(Entrant { link, ..entrant.clone() })
}

/// Makes a client's first request. If what it asks for is private, `api` then has a token that opens it.
pub(super) fn first_fetch<T>(
    api: &mut ContestApi,
    entrant: &Entrant,
    library: &Library,
    request: fn(&ContestApi) -> Result<T, Error>,
) -> Result<T, Error> {
    let hidden = match request(api) {
        Err(error) if error.is_not_found() => error,
        outcome => return outcome,
    };
    let membership =
        || Some(Membership::at(entrant.link.base(), library).ok()??.details().token.clone());
    let token = entrant.link.token().map(str::to_owned).or_else(membership);
    let Some((token, club)) = token.and_then(|token| Some((token, api.http.club().ok()?))) else {
        return Err(hidden);
    };
    api.unlock(token, club.key);
    request(api)
}

impl Identity {
    pub(super) fn of(
        entrant: &Entrant,
        api: &ContestApi,
        listing: &Listing,
        library: &Library,
    ) -> Result<Self, Error> {
        let (link, terms) = (&entrant.link, &listing.terms);
        let at = |address: &str| {
            ContestFolder::of(library, link.contest().as_str(), address, listing.key)
        };
        let folder = at(&link.base().to_string());
        if folder.may_have_moved() {
            api.http
                .former_addresses(listing.key)
                .iter()
                .any(|former| folder.take_over(&at(former)).is_ok());
        }
        let sign_in = club::find(&api.http, listing.key, library)?;
        let files = |player, name| Files::new(player, name, entrant, library);
        if let Some(token) = link.token() {
            let is_members_own = !entrant.is_bot && entrant.name.is_none();
            let member_token = sign_in.filter(|_| is_members_own).map(|sign_in| sign_in.token);
            return Ok(Self {
                files: files(folder.invited(token), None),
                token: Some(token.into()),
                member_token,
            });
        }
        // A program's usual name says which program it is, so it does not take over from the last one.
        let program = entrant.usual_name.clone().filter(|_| entrant.is_bot);
        let name = entrant.name.clone().or(program).or_else(|| folder.last_name(entrant.is_bot));
        let place = name.as_ref().map(|name| folder.clone().named(name));
        // An attempt that was begun under a name goes on under it, whoever has signed in since.
        let is_under_way = place.map_or(Ok(None), |place| place.attempt::<Value>())?.is_some();
        let member = match sign_in.filter(|_| !is_under_way) {
            Some(sign_in) => member_if_meant(sign_in, entrant, terms.open_entry, library),
            None => None,
        };
        if let Some(sign_in) = member {
            attach_earlier_place(api, &folder, &sign_in);
            let files = files(folder.member(&sign_in.member), None);
            return Ok(Self { files, token: Some(sign_in.token), member_token: None });
        }

        let name = name.or_else(|| entrant.usual_name.clone());
        let token = name.as_ref().map_or(Ok(None), |name| folder.clone().named(name).token())?;
        if token.is_none() && !terms.open_entry {
            return Err(Error::Refused(RefusalKind::BadToken.saying(match terms.members {
                true => {
                    "this contest is for members; give your own link to replay2048 sign-in, and no other player's name"
                }
                false => {
                    "this contest is by invitation; give the whole link, with the token after #"
                }
            })));
        }
        let name = name.ok_or(Error::NeedsName)?;
        Ok(Self { files: files(folder.named(&name), Some(name)), token, member_token: None })
    }
}

/// The member, if they are who plays. Someone else can by giving a name, and so can a bot where anyone may join.
fn member_if_meant(
    sign_in: SignIn,
    entrant: &Entrant,
    is_open_entry: bool,
    library: &Library,
) -> Option<SignIn> {
    let Some(name) = &entrant.name else {
        return (!entrant.is_bot || !is_open_entry).then_some(sign_in);
    };
    let has_name = |it: &SignIn| it.player.as_deref().map(search_key) == Some(search_key(name));
    if has_name(&sign_in) {
        return Some(sign_in);
    }
    // The member may have been renamed.
    Some(Membership::resume(sign_in, library).ok()?.details().clone()).filter(has_name)
}

/// Makes the place that the library took under the member's own name theirs, before they would take another.
fn attach_earlier_place(api: &ContestApi, folder: &ContestFolder, sign_in: &SignIn) {
    let earlier =
        sign_in.player.as_ref().and_then(|name| folder.clone().named(name).token().ok()?);
    if let Some(token) = earlier {
        // If it cannot be attached, the member plays on in an entry of their own.
        let http = api.http.with_token(&sign_in.token);
        let _ = http.send_json::<Value>(Method::POST, "/api/entries", &json!({"token": token}));
    }
}
