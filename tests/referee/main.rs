//! The real server, driven by a client that knows only the documented protocol.

#![cfg(unix)]

mod connections;
mod data_folder;
mod faults;
mod frozen;
mod frozen_site;
mod guards;
mod links;
mod organising;
mod pages;
mod protocol;
mod proxies;
mod rig;
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod serving;
mod uploads;
mod watching;
