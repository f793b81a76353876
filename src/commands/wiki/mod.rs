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

fn open(cx: &Context) -> Result<Wiki> {
    cx.authorize(Action::Search, "use the wiki", "chime wiki").and_then(|()| Wiki::new(cx.settings))
}

/// Every page that can be read. `unread` gets the last failure, as in `read_each`.
fn pages(wiki: &Wiki, unread: &mut Option<Error>, cx: &Context) -> Result<Vec<WikiPage>> {
    let listing = wiki.listing()?;
    for path in &listing.misnamed {
        cx.events.warn(&format!("{} is left out, as a page's name must be UTF-8 and end in `.md`", path.display()));
    }
    for error in listing.unlisted {
        if let Some(earlier) = unread.replace(error) {
            cx.events.warn(&earlier.message);
        }
    }
    super::memory::read_each(listing.names, |name| wiki.read(name), unread, cx)
}
