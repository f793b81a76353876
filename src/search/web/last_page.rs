//! Remembers the document that a conversation fetched last.

use parking_lot::Mutex;
use url::Url;

use super::Document;

/// The last document that was fetched, so that its second and later pages come from the same text as its first.
#[derive(Default)]
pub struct LastPage(Mutex<Option<(Url, Document)>>);

impl LastPage {
    /// Returns the document if it came from `url`.
    pub fn get(&self, url: &Url) -> Option<Document> {
        let last = self.0.lock();
        let (last_url, document) = last.as_ref()?;
        (last_url == url).then(|| document.clone())
    }

    pub fn set(&self, url: Url, document: Document) {
        *self.0.lock() = Some((url, document));
    }
}
