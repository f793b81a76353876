//! Downloads one document, within limits on size, time and redirects.

use std::{
    io::Read,
    net::SocketAddr,
    time::{Duration, Instant},
};

use url::Url;

use super::{
    convert::{self, ConvertRequest},
    document::{Document, Format},
};
use crate::{
    error::{Code, Error, Result},
    sys::{
        http::{self, FailureKind, MAX_REDIRECTS, Response, address},
        redact,
        task_control::TaskControl,
    },
};

const MAX_BYTES: usize = 20 << 20;
const ACCEPT: &str = "text/markdown, text/html;q=0.9, text/plain;q=0.8, application/pdf;q=0.7, */*;q=0.5";

/// The permission checks that a fetch must pass before each request, including each redirect.
pub trait FetchGuard {
    /// Checks the host before its name is resolved, because a DNS lookup already tells the name's owner something.
    fn authorize_host(&self, url: &Url) -> Result<()>;

    /// Checks the addresses that the host resolved to. The request then goes to one of these, and to no other.
    fn authorize_addresses(&self, url: &Url, addresses: &[SocketAddr]) -> Result<()>;
}

struct Fetch<'a> {
    control: TaskControl<'a>,
    deadline: Instant,
}

/// Downloads `url` and converts it to text. The timeout of `control` covers all requests and the conversion.
pub fn fetch(url: &Url, guard: Option<&dyn FetchGuard>, control: TaskControl) -> Result<Document> {
    let mut fetch = Fetch { control, deadline: Instant::now() + control.timeout };
    let document =
        fetch.follow_redirects(url.clone(), guard).and_then(|(url, response)| fetch.read_document(url, response));
    // A cancellation is reported in place of any failure that it caused.
    control.cancel.check()?;
    document
}

fn fetch_error(url: &Url, reason: &str, hint: &str) -> Error {
    Error::new(Code::FetchFailed, format!("cannot fetch {}: {reason}", redact::urls(url.as_str())), hint)
}

fn network_error(url: &Url, failure: &http::Failure) -> Error {
    let hint = match failure.kind {
        FailureKind::Timeout => "try again, or raise --timeout",
        FailureKind::Proxy => "check the proxy variables",
        _ => "check the address and the network",
    };
    fetch_error(url, &failure.detail, hint)
}

impl Fetch<'_> {
    /// Returns a control whose timeout is the time until the deadline.
    fn remaining(&self) -> TaskControl<'_> {
        TaskControl { timeout: self.deadline.saturating_duration_since(Instant::now()), ..self.control }
    }

    /// Requests `url`, and returns the first response that is not a redirect, with its URL.
    fn follow_redirects(&mut self, mut url: Url, guard: Option<&dyn FetchGuard>) -> Result<(Url, Response)> {
        let mut cookies = http::CookieJar::default();
        for _ in 0..=MAX_REDIRECTS {
            let addresses = match guard {
                Some(guard) => self.resolve_and_authorize(&url, guard)?,
                None => Vec::new(),
            };

            self.control.events.start_step("Fetching", None);
            let headers =
                [("accept", ACCEPT), ("accept-encoding", "gzip")].map(|(name, value)| (name.into(), value.into()));
            let cookie = cookies.header(&url).map(|cookie| ("cookie".to_owned(), cookie));
            let response =
                http::get_pinned(&addresses, &url, headers.into_iter().chain(cookie).collect(), self.remaining());
            let response = response.map_err(|failure| network_error(&url, &failure))?;
            cookies.store(response.headers(), &url);

            let Some(location) = response.redirect_location() else { return Ok((url, response)) };
            url = http::redirect_target(&url, &location).ok_or_else(|| {
                fetch_error(&url, "it redirects to something that is no web address", "try another address")
            })?;
        }
        Err(fetch_error(&url, &format!("more than {MAX_REDIRECTS} redirects"), "try another address"))
    }

    /// Returns the addresses that the guard allows for `url`. The list is empty if only a proxy can resolve the name.
    fn resolve_and_authorize(&mut self, url: &Url, guard: &dyn FetchGuard) -> Result<Vec<SocketAddr>> {
        // The time that the user takes to answer does not count towards the timeout.
        let asked_at = Instant::now();
        guard.authorize_host(url)?;
        self.deadline += asked_at.elapsed();

        let addresses = match address::resolve_host(url, self.remaining()) {
            Ok(addresses) => addresses,
            // Behind a proxy, it may be that only the proxy can resolve outside names.
            Err(failure) if matches!(failure.kind, FailureKind::Dns) && http::proxy_address(url).is_some() => {
                Vec::new()
            }
            Err(failure) => return Err(network_error(url, &failure)),
        };
        guard.authorize_addresses(url, &addresses)?;
        Ok(addresses)
    }

    fn read_document(&self, url: Url, mut response: Response) -> Result<Document> {
        if !(200..300).contains(&response.status) {
            let hint =
                if response.status >= 500 || response.status == 429 { "try again later" } else { "check the address" };
            return Err(fetch_error(&url, &format!("it answered {}", response.status), hint));
        }

        let content_type = response.header("content-type").unwrap_or_default().to_ascii_lowercase();
        let media_type = content_type.split(';').next().unwrap_or_default().trim();
        let unsupported = || {
            let kind = if media_type.is_empty() { "binary" } else { media_type };
            fetch_error(&url, &format!("it is {kind}, and neither a page, a PDF nor text"), "download it with curl")
        };
        if Format::is_never_text(media_type) {
            return Err(unsupported());
        }

        let body = self.read_body(&url, &mut response)?;
        let format = Format::detect(media_type, &body).ok_or_else(unsupported)?;
        let (public_url, _) = http::split_credentials(&url);
        let request = ConvertRequest { format, content_type: content_type.clone(), url: public_url.into() };
        // The conversion gets at least a second, even if the download has used up the time.
        let control = TaskControl { timeout: self.remaining().timeout.max(Duration::from_secs(1)), ..self.control };
        let converted = convert::convert_isolated(&request, &body, control)?
            .map_err(|reason| fetch_error(&url, &reason, "download it with curl"))?;
        Ok(Document { url, status: response.status, format, converted })
    }

    /// Reads and decompresses the body. The size limit applies both before and after decompression.
    fn read_body(&self, url: &Url, response: &mut Response) -> Result<Vec<u8>> {
        let too_large = || fetch_error(url, &format!("it is over {} MiB", MAX_BYTES >> 20), "download it with curl");
        if response.header("content-length").and_then(|length| length.parse::<u64>().ok()) > Some(MAX_BYTES as u64) {
            return Err(too_large());
        }

        let mut body = Vec::new();
        while let Some(piece) = response.next_chunk(self.remaining()).map_err(|failure| network_error(url, &failure))? {
            body.extend(piece);
            if body.len() > MAX_BYTES {
                return Err(too_large());
            }
            if self.remaining().timeout.is_zero() {
                let failure = http::Failure { kind: FailureKind::Timeout, detail: "it did not end in time".into() };
                return Err(network_error(url, &failure));
            }
        }

        match response.header("content-encoding").unwrap_or_default().trim().to_ascii_lowercase().as_str() {
            "gzip" | "x-gzip" => {
                let mut decompressed = Vec::new();
                let mut decoder = flate2::read::MultiGzDecoder::new(&body[..]).take(MAX_BYTES as u64 + 1);
                decoder.read_to_end(&mut decompressed).map_err(|cause| {
                    fetch_error(url, &format!("its gzip is damaged: {cause}"), "try again").with_source(cause)
                })?;
                if decompressed.len() > MAX_BYTES { Err(too_large()) } else { Ok(decompressed) }
            }
            encoding @ ("br" | "zstd" | "deflate" | "compress") => Err(fetch_error(
                url,
                &format!("it is packed with {encoding}, unasked"),
                "download it with `curl --compressed`",
            )),
            _ => Ok(body),
        }
    }
}
