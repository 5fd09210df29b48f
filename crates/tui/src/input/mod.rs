//! What keys and typed paths mean.

pub(crate) mod keys;
pub(crate) mod typed_path;
