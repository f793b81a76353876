pub mod apply;
pub mod discard;
pub mod list;
pub mod reply;
pub mod resume;
pub mod show;
pub mod steer;
pub mod stop;
pub mod wait;

use crate::{capability::Context, commands::text_args, error::Result};

fn message(first: String, more: &[String], cx: &Context) -> Result<String> {
    text_args::joined(first, more, 1 << 20, cx)
}
