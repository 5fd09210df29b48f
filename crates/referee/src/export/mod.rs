//! Exporting a contest to a folder that anyone can check.

mod file_names;
mod folder;
mod pages;
pub(crate) mod write;

pub(crate) use self::folder::Folder;
pub use self::folder::is_vacant;
