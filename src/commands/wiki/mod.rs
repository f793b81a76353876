pub mod add;
pub mod list;
pub mod remove;
pub mod search;
pub mod show;

use crate::{
    capability::{Context, Need},
    error::Result,
    notes::Wiki,
};

fn open(cx: &Context) -> Result<Wiki> {
    cx.permit(Need::Find, "use the wiki", "chime wiki").and_then(|()| Wiki::new(cx.settings))
}
