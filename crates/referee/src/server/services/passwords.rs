//! Hashing passwords with Argon2id.

use std::cell::RefCell;

use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use unicode_normalization::UnicodeNormalization;

const ALGORITHM: Algorithm = Algorithm::Argon2id;
const VERSION: Version = Version::V0x13;

thread_local! {
    /// The 19 MiB that a hash works in. If each hash allocated its own, glibc would keep many of them.
    static MEMORY: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}

/// The hash to store, as a PHC string.
pub(super) fn hash(password: &str) -> Option<String> {
    let (params, mut salt) = (Params::default(), [0; Salt::RECOMMENDED_LENGTH]);
    getrandom::fill(&mut salt).ok()?;
    let hash = PasswordHash {
        algorithm: ALGORITHM.ident(),
        version: Some(VERSION.into()),
        params: ParamsString::try_from(&params).ok()?,
        salt: Some(Salt::new(&salt).ok()?),
        hash: Some(output(password, &salt, params)?),
    };
    Some(hash.to_string())
}

/// Whether [`hash`] made `stored` from this password.
pub(super) fn matches(password: &str, stored: &str) -> bool {
    let Ok(stored) = PasswordHash::new(stored) else { return false };
    let (Some(salt), Ok(params)) = (&stored.salt, Params::try_from(&stored)) else { return false };
    // Outputs are compared in constant time.
    output(password, salt, params).is_some_and(|output| Some(output) == stored.hash)
}

fn output(password: &str, salt: &[u8], params: Params) -> Option<Output> {
    // Keyboards differ in how they encode an accent.
    let password: String = password.nfkc().collect();
    let mut bytes = [0; Params::DEFAULT_OUTPUT_LEN];
    MEMORY.with_borrow_mut(|memory| {
        memory.resize(params.block_count(), Block::new());
        Argon2::new(ALGORITHM, VERSION, params)
            .hash_password_into_with_memory(password.as_bytes(), salt, &mut bytes, memory)
            .ok()
    })?;
    Output::new(&bytes).ok()
}

#[cfg(test)]
mod tests {
    use argon2::password_hash::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn a_hash_is_the_one_that_the_argon2_crate_makes() {
        let (ours, theirs) = (hash("cafe\u{301} noir").unwrap(), Argon2::default());
        let password = "café noir";
        assert!(
            theirs.verify_password(password.as_bytes(), &PasswordHash::new(&ours).unwrap()).is_ok()
        );
        let theirs = theirs.hash_password(password.as_bytes()).unwrap().to_string();
        assert!(matches(password, &theirs) && matches(password, &ours));
        assert!(!matches("cafe noir", &ours) && !matches(password, "junk"));
    }
}
