//! Serves `chime dashboard`: pages of HTML that are made from the reports of chime's own commands.
//!
//! Start at `server.rs`, which checks a request and routes it. `pages.rs` fills the templates, with reports from
//! `reports.rs`. `widgets.rs` lists the widgets, each of which is one template in `widgets/`. `actions.rs` runs what the
//! user clicks.
//!
//! This area finds commands in the catalog and reads their JSON, so it has no query of its own.

mod actions;
mod diff;
mod layout;
mod pages;
mod reports;
mod server;
mod templates;
mod widgets;

pub use self::{
    layout::Layout,
    pages::export,
    server::{Options, serve},
};
