//! A referee's proof that it is at an address, by which clients follow it when it moves.
//!
//! Anyone can claim a referee's public key, or pass a question on to the real referee. So the referee
//! signs the address that its organiser gave it, and a client hands over a token only at that address.

use replay2048_record::seal::{RefereeKey, Signer};
use serde::{Deserialize, Serialize};

use crate::BaseUrl;

/// The answer of `GET /api/club/address?challenge=HEX`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AddressProof {
    url: String,
    former: Vec<String>,
    signature: String,
}

impl AddressProof {
    /// Signs the referee's address and its former ones, together with a client's random challenge.
    pub fn new(signer: &Signer, challenge: &[u8; 16], url: &BaseUrl, former: Vec<String>) -> Self {
        let unsigned = Self { url: url.to_string(), former, signature: String::new() };
        let signature = hex::encode(signer.sign_document(&unsigned.document(challenge)));
        Self { signature, ..unsigned }
    }

    /// The referee's former addresses, if this proves that the holder of `key` is at `url`.
    pub fn check(
        self,
        key: RefereeKey,
        challenge: &[u8; 16],
        url: &BaseUrl,
    ) -> Option<Vec<String>> {
        let signature = hex::FromHex::from_hex(&self.signature).ok()?;
        let is_proved = key.has_signed(&self.document(challenge), &signature);
        (is_proved && self.url.eq_ignore_ascii_case(&url.to_string())).then_some(self.former)
    }

    fn document(&self, challenge: &[u8; 16]) -> Vec<u8> {
        let (challenge, former) = (hex::encode(challenge), self.former.join(" "));
        format!("address {challenge} {} {former}", self.url).into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_holds_only_for_its_key_challenge_and_address() {
        let (signer, other) = (Signer::new(&[1; 32]), Signer::new(&[2; 32]));
        let [here, relay] =
            ["https://a.example", "https://b.example"].map(|url| url.parse().unwrap());
        let proof = AddressProof::new(&signer, &[7; 16], &here, vec!["http://old".into()]);
        let check = |key, challenge, url| proof.clone().check(key, &[challenge; 16], url);
        assert_eq!(check(signer.key(), 7, &here), Some(vec!["http://old".into()]));
        assert_eq!(check(signer.key(), 7, &relay), None);
        assert_eq!(check(signer.key(), 8, &here), None);
        assert_eq!(check(other.key(), 7, &here), None);
    }
}
