//! The real server, driven by a client that knows only the documented protocol.

#![cfg(unix)]

mod backups;
mod client_recovery;
mod clocks;
mod club;
mod connections;
mod data_folder;
mod durability;
mod exporting;
mod faults;
mod findings;
mod frozen;
mod frozen_club;
mod frozen_site;
mod guards;
mod in_process;
mod interface;
mod inviting;
mod links;
mod organising;
mod pages;
mod protocol;
mod proxies;
mod rig;
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod serving;
mod undoing;
mod uploads;
mod watching;
