//! The `chime wiki` commands: `list`, `show`, `add`, `remove` and `search`.

pub mod add;
pub mod list;
pub mod remove;
pub mod search;
pub mod show;

use crate::{
    capability::{Action, Context},
    error::{Error, Result},
    search::notes::{Wiki, WikiPage},
};

/// Opens the wiki, after checking that the caller may use it.
fn open(cx: &Context) -> Result<Wiki> {
    cx.authorize(Action::Search, "use the wiki", "chime wiki")?;
    Wiki::new(cx.settings)
}

/// Returns every page that can be read. The last failure is left in `read_error`, and earlier ones become warnings.
fn read_pages(wiki: &Wiki, read_error: &mut Option<Error>, cx: &Context) -> Result<Vec<WikiPage>> {
    let listing = wiki.listing()?;
    for path in &listing.misnamed {
        cx.events.warn(&format!("{} is left out, as a page's name must be UTF-8 and end in `.md`", path.display()));
    }
    for error in listing.errors {
        if let Some(earlier) = read_error.replace(error) {
            cx.events.warn(&earlier.message);
        }
    }
    super::memory::read_each(listing.names, |name| wiki.read(name), read_error, cx)
}
