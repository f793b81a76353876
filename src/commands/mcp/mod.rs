pub mod add;
pub mod batch;
pub mod call;
pub mod config;
pub mod journal;
mod link;
pub mod list;
pub mod remove;
pub mod serve;
pub mod tools;
pub mod trust;

pub use self::link::{Link, Patience};
use crate::{capability::Context, mcp::Servers};

fn servers<'a>(cx: &Context<'a>) -> Servers<'a> {
    Servers { settings: cx.settings, folder: cx.folder }
}
