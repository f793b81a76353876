//! One capability a file, and the only list of them.

mod check;
mod completions;
mod config;
mod doctor;
mod health;
mod iterate;
mod man;
mod projects;
mod schema;
mod status;
mod survey;
mod tool;

use crate::capability::{Declaration, Group};

pub const ALL: &[Declaration] = &[
    Declaration::of::<status::Status>(),
    Declaration::of::<doctor::Doctor>(),
    Declaration::of::<check::Check>(),
    Declaration::of::<health::Health>(),
    Declaration::of::<iterate::Iterate>(),
    Declaration::of::<projects::list::List>(),
    Declaration::of::<projects::show::Show>(),
    Declaration::of::<projects::add::Add>(),
    Declaration::of::<projects::remove::Remove>(),
    Declaration::of::<projects::scan::Scan>(),
    Declaration::of::<config::list::List>(),
    Declaration::of::<config::get::Get>(),
    Declaration::of::<config::set::Set>(),
    Declaration::of::<config::unset::Unset>(),
    Declaration::of::<config::check::Check>(),
    Declaration::of::<schema::Schema>(),
    Declaration::of::<tool::call::Call>(),
    Declaration::of::<completions::Completions>(),
    Declaration::of::<man::Man>(),
];

pub const GROUPS: &[Group] = &[
    Group { name: "projects", about: "Keep the registry of your projects", default: Some("list") },
    Group { name: "config", about: "Show and change settings", default: Some("list") },
    Group { name: "tool", about: "Use a command as a model would", default: None },
];
