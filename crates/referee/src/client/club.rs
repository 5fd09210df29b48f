//! Signing in to a club, and finding the library's sign-in for a referee, even after it has moved.

use replay2048_contest::club::{Account, AddressProof, Club, SignedIn};
use replay2048_contest::protocol::RefusalKind;
use replay2048_contest::{BaseUrl, Listing, MemberLink};
use replay2048_library::SignIn;
use replay2048_record::Library;
use replay2048_record::seal::RefereeKey;
use serde_json::json;

use super::http::{Http, Method};
use super::{Error, random_bytes};

/// What a terminal is called in its member's list of devices.
const DEVICE: &str = concat!("A terminal, replay2048 ", env!("CARGO_PKG_VERSION"));

/// A club that the library is signed in to.
#[derive(Clone, Debug)]
pub struct Membership {
    /// It sends the device's token with each request.
    pub(super) http: Http,
    sign_in: SignIn,
}

impl Membership {
    /// Signs the library in with a member's link, in place of anyone who was signed in there.
    pub fn sign_in(link: &MemberLink, library: &Library) -> Result<Self, Error> {
        Self::admit(
            &link.base,
            "/api/session",
            &json!({"token": link.token, "device": DEVICE}),
            library,
        )
    }

    /// Becomes a new member of a club whose joining is open.
    pub fn join(site: &BaseUrl, name: &str, library: &Library) -> Result<Self, Error> {
        if let Some(Self { sign_in, .. }) = Self::at(site, library)? {
            let player = sign_in.player.unwrap_or_else(|| "a guest".into());
            return Err(Error::Local(format!(
                "this library is signed in there as {player}; sign out first"
            )));
        }
        Self::admit(site, "/api/members", &json!({"player": name, "device": DEVICE}), library)
    }

    fn admit(
        site: &BaseUrl,
        path: &str,
        body: &serde_json::Value,
        library: &Library,
    ) -> Result<Self, Error> {
        let http = Http::new(site)?;
        let club = http.club()?;
        let earlier = find(&http, club.key, library).unwrap_or_default();
        if let Some(earlier) = &earlier
            && Self::is_only_way_in(earlier, library)?
        {
            let player = earlier.player.as_deref().unwrap_or("a guest");
            return Err(Error::Local(format!(
                "this library is the only way in that {player} has; sign out first"
            )));
        }
        let SignedIn { account, token } = http.send_json(Method::POST, path, body)?;
        let sign_in = SignIn {
            address: site.to_string(),
            key: club.key.to_string(),
            club: club.name,
            member: account.member.to_string(),
            player: account.player,
            token: token.ok_or_else(|| Error::protocol("it sent no token"))?,
            has_moved: false,
        };
        sign_in.save(library)?;
        if let Some(earlier) = earlier {
            // If this fails, the member just has one device too many in their list.
            let _ = http.with_token(&earlier.token).send_json::<()>(
                Method::DELETE,
                "/api/session",
                &(),
            );
        }
        Ok(Self { http: http.with_token(&sign_in.token), sign_in })
    }

    /// The library's membership at a site, if it has one. A library that has none anywhere makes no request.
    pub fn at(site: &BaseUrl, library: &Library) -> Result<Option<Self>, Error> {
        if SignIn::all(library).is_empty() {
            return Ok(None);
        }
        let http = Http::new(site)?;
        let found = find(&http, http.club()?.key, library)?;
        Ok(found.map(|sign_in| Self { http: http.with_token(&sign_in.token), sign_in }))
    }

    /// Checks that a stored sign-in's referee is still at its address, and brings its names up to date.
    pub fn resume(mut sign_in: SignIn, library: &Library) -> Result<Self, Error> {
        let http = Http::new(&sign_in.address.parse().map_err(Error::unreachable)?)?;
        let club = http.club()?;
        if club.key.to_string() != sign_in.key {
            return Err(Error::other_referee());
        }
        let http = http.with_token(&sign_in.token);
        let account: Account = http.get_json("/api/me", "your account")?;
        (sign_in.club, sign_in.player) = (club.name, account.player);
        // The names are only for show.
        let _ = sign_in.save(library);
        Ok(Self { http, sign_in })
    }

    /// Whether the member has no other device, link or password. It is false if this device is already
    /// signed out.
    pub fn is_only_way_in(sign_in: &SignIn, library: &Library) -> Result<bool, Error> {
        let account = Self::resume(sign_in.clone(), library)
            .and_then(|it| it.http.get_json::<Account>("/api/me", "your account"));
        match account {
            Err(error) if error.refusal() == Some(RefusalKind::BadToken) => Ok(false),
            account => account.map(|account| account.devices.len() == 1 && !account.has_password),
        }
    }

    /// Makes a link that signs in one more device, if it is used soon.
    pub fn link_for_another_device(&self) -> Result<MemberLink, Error> {
        let answer: serde_json::Value =
            self.http.send_json(Method::POST, "/api/me/links", &json!({}))?;
        let link = answer["link"].as_str().and_then(|link| link.parse().ok());
        link.ok_or_else(|| Error::protocol("it sent no link"))
    }

    /// Revokes a device's token, and forgets it. It is forgotten even if the referee cannot be told, which is
    /// then the error.
    pub fn sign_out(sign_in: SignIn, library: &Library) -> Result<(), Error> {
        let revoked = Self::resume(sign_in.clone(), library)
            .and_then(|membership| membership.http.send_json(Method::DELETE, "/api/session", &()));
        sign_in.forget(library)?;
        revoked.or_else(|error| {
            if error.refusal() == Some(RefusalKind::BadToken) { Ok(()) } else { Err(error) }
        })
    }

    /// Who is signed in, and where.
    pub fn details(&self) -> &SignIn {
        &self.sign_in
    }

    /// The referee's address.
    pub fn site(&self) -> &BaseUrl {
        self.http.base()
    }

    /// The contests that are listed or meant for this member, and have not closed.
    pub fn contests(&self) -> Result<Vec<Listing>, Error> {
        self.http.get_json("/api/contests?closed=no", "the contests")
    }
}

impl Http {
    pub(super) fn club(&self) -> Result<Club, Error> {
        self.get_json("/api/club", "the club's settings")
    }

    /// The addresses that the referee with this key had before, if it proves that it is now at this one.
    pub(super) fn former_addresses(&self, key: RefereeKey) -> Vec<String> {
        let proved = || {
            let challenge = random_bytes().ok()?;
            let path = format!("/api/club/address?challenge={}", hex::encode(challenge));
            self.get_json::<AddressProof>(&path, "its proof").ok()?.check(
                key,
                &challenge,
                self.base(),
            )
        };
        proved().unwrap_or_default()
    }
}

/// The library's sign-in for the referee at this address. One for a former address is copied here.
pub(super) fn find(
    http: &Http,
    key: RefereeKey,
    library: &Library,
) -> Result<Option<SignIn>, Error> {
    let (address, key_text) = (http.base().to_string(), key.to_string());
    if let Some(sign_in) = SignIn::at(library, &address, &key_text)? {
        return Ok(Some(sign_in));
    }
    let mut elsewhere = SignIn::all(library);
    elsewhere.retain(|sign_in| sign_in.key == key_text);
    let former = if elsewhere.is_empty() { Vec::new() } else { http.former_addresses(key) };
    let Some(old) = elsewhere.into_iter().find(|sign_in| former.contains(&sign_in.address)) else {
        return Ok(None);
    };
    let moved = SignIn { address, ..old.clone() };
    moved.save(library)?;
    SignIn { has_moved: true, ..old }.save(library)?;
    Ok(Some(moved))
}
