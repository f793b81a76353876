//! chime's settings, its keys, and the paths that a coding agent may not see.
//!
//! Start with `table.rs`, which declares settings, and `Settings::get`, which reads one. A variable overrides
//! `config.json`, which overrides the default; a command applies its own flag over all three.
//!
//! This area imports only `sys` and `error`. It reads no file until a value is asked for, and never a project's files.

mod assignment;
pub mod extensions;
mod file;
mod hosts;
mod keys;
mod learning;
mod models;
mod origin;
mod parser;
mod path_policy;
mod search;
mod setting;
mod settings;
mod spec;
mod table;
pub mod template;
mod themes;
mod ui;
mod unknown_keys;
mod values;

pub use self::{
    assignment::{AssignedValue, parse_assignment},
    hosts::HostGrant,
    keys::Keys,
    learning::*,
    models::*,
    origin::Origin,
    parser::Parser,
    path_policy::{PathAccess, PathPolicy, SharedFolders, is_read_only_name},
    search::*,
    setting::Setting,
    settings::Settings,
    spec::SettingSpec,
    table::*,
    themes::{AUTO_THEME, Appearance, Colour, ColourKey, Palette, ThemeEntry},
    ui::*,
    values::*,
};
