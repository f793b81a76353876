//! Keeps cookies along one chain of redirects, as a browser would. Some sites redirect until their cookie is sent back.

use cookie_store::CookieStore;
use ureq::http::HeaderMap;
use url::Url;

#[derive(Default)]
pub struct CookieJar(CookieStore);

impl CookieJar {
    /// Stores the cookies that a response from `url` sets.
    pub fn store(&mut self, headers: &HeaderMap, url: &Url) {
        for line in headers.get_all("set-cookie").iter().filter_map(|value| value.to_str().ok()) {
            // A cookie that is malformed, expired or for another site is skipped, as in a browser.
            let _ = self.0.parse(line, url);
        }
    }

    /// Returns the value of the `cookie` header for a request to `url`.
    pub fn header(&self, url: &Url) -> Option<String> {
        let pairs: Vec<String> =
            self.0.get_request_values(url).map(|(name, value)| format!("{name}={value}")).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }
}
