//! Gets one document, within limits on size, time and redirects.

use std::{
    io::Read,
    net::SocketAddr,
    time::{Duration, Instant},
};

use url::Url;

use super::convert::{self, Converted, Format, Job};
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

/// What a fetch must pass before each request.
pub trait Guard {
    /// Before the name is looked up, as a lookup already tells its owner something.
    fn permit_host(&self, url: &Url) -> Result<()>;

    /// The request then goes to one of these, and to no other.
    fn permit_addresses(&self, url: &Url, addresses: &[SocketAddr]) -> Result<()>;
}

#[derive(Clone)]
pub struct Document {
    /// Where redirects led.
    pub url: Url,
    pub status: u16,
    pub format: Format,
    pub converted: Converted,
}

struct Fetch<'a> {
    work: TaskControl<'a>,
    deadline: Instant,
}

/// The work's timeout is for all of it.
pub fn fetch(url: &Url, guard: Option<&dyn Guard>, work: TaskControl) -> Result<Document> {
    let mut fetch = Fetch { work, deadline: Instant::now() + work.timeout };
    let document = fetch.follow(url.clone(), guard).and_then(|(url, response)| fetch.document(url, response));
    work.cancel.check().and(document)
}

fn failed(url: &Url, why: &str, hint: &str) -> Error {
    Error::new(Code::FetchFailed, format!("cannot fetch {}: {why}", redact::urls(url.as_str())), hint)
}

fn unanswered(url: &Url, failure: &http::Failure) -> Error {
    let hint = match failure.kind {
        FailureKind::Timeout => "try again, or raise --timeout",
        FailureKind::Proxy => "check the proxy variables",
        _ => "check the address and the network",
    };
    failed(url, &failure.detail, hint)
}

impl Fetch<'_> {
    fn left(&self) -> TaskControl<'_> {
        TaskControl { timeout: self.deadline.saturating_duration_since(Instant::now()), ..self.work }
    }

    fn follow(&mut self, mut url: Url, guard: Option<&dyn Guard>) -> Result<(Url, Response)> {
        let mut cookies = http::Cookies::default();
        for _ in 0..=MAX_REDIRECTS {
            let addresses = guard.map(|guard| self.admit(&url, guard)).transpose()?.unwrap_or_default();
            self.work.events.step("Fetching", None);
            let headers =
                [("accept", ACCEPT), ("accept-encoding", "gzip")].map(|(name, value)| (name.into(), value.into()));
            let cookie = cookies.header(&url).map(|cookie| ("cookie".to_owned(), cookie));
            let response = http::get_from(&addresses, &url, headers.into_iter().chain(cookie).collect(), self.left());
            let response = response.map_err(|failure| unanswered(&url, &failure))?;
            cookies.keep(response.headers(), &url);
            let Some(location) = response.redirect() else { return Ok((url, response)) };
            url = http::redirected(&url, &location).ok_or_else(|| {
                failed(&url, "it redirects to something that is no web address", "try another address")
            })?;
        }
        Err(failed(&url, &format!("more than {MAX_REDIRECTS} redirects"), "try another address"))
    }

    fn admit(&mut self, url: &Url, guard: &dyn Guard) -> Result<Vec<SocketAddr>> {
        // The time that the person takes to answer is not the server's.
        let asked = Instant::now();
        guard.permit_host(url)?;
        self.deadline += asked.elapsed();
        let addresses = match address::look_up(url, self.left()) {
            Ok(addresses) => addresses,
            // In such a network only the proxy knows the names outside.
            Err(failure) if matches!(failure.kind, FailureKind::Dns) && http::proxy_address(url).is_some() => {
                Vec::new()
            }
            Err(failure) => return Err(unanswered(url, &failure)),
        };
        guard.permit_addresses(url, &addresses).map(|()| addresses)
    }

    fn document(&self, url: Url, mut response: Response) -> Result<Document> {
        if !(200..300).contains(&response.status) {
            let hint =
                if response.status >= 500 || response.status == 429 { "try again later" } else { "check the address" };
            return Err(failed(&url, &format!("it answered {}", response.status), hint));
        }
        let content_type = response.header("content-type").unwrap_or_default().to_ascii_lowercase();
        let media_type = content_type.split(';').next().unwrap_or_default().trim();
        let other = || {
            let what = if media_type.is_empty() { "binary" } else { media_type };
            failed(&url, &format!("it is {what}, and neither a page, a PDF nor text"), "download it with curl")
        };
        if Format::is_never_text(media_type) {
            return Err(other());
        }
        let body = self.body(&url, &mut response)?;
        let format = Format::of(media_type, &body).ok_or_else(other)?;
        let job = Job { format, content_type: content_type.clone(), url: http::without_credentials(&url).0.into() };
        let work = TaskControl { timeout: self.left().timeout.max(Duration::from_secs(1)), ..self.work };
        let converted =
            convert::apart(&job, &body, work)?.map_err(|why| failed(&url, &why, "download it with curl"))?;
        Ok(Document { url, status: response.status, format, converted })
    }

    fn body(&self, url: &Url, response: &mut Response) -> Result<Vec<u8>> {
        let too_large = || failed(url, &format!("it is over {} MiB", MAX_BYTES >> 20), "download it with curl");
        if response.header("content-length").and_then(|length| length.parse::<u64>().ok()) > Some(MAX_BYTES as u64) {
            return Err(too_large());
        }
        let mut body = Vec::new();
        while let Some(piece) = response.next_piece(self.left()).map_err(|failure| unanswered(url, &failure))? {
            body.extend(piece);
            if body.len() > MAX_BYTES {
                return Err(too_large());
            } else if self.left().timeout.is_zero() {
                return Err(unanswered(
                    url,
                    &http::Failure { kind: FailureKind::Timeout, detail: "it did not end in time".into() },
                ));
            }
        }
        match response.header("content-encoding").unwrap_or_default().trim().to_ascii_lowercase().as_str() {
            "gzip" | "x-gzip" => {
                let mut plain = Vec::new();
                let unpacked =
                    flate2::read::MultiGzDecoder::new(&body[..]).take(MAX_BYTES as u64 + 1).read_to_end(&mut plain);
                unpacked.map_err(|cause| failed(url, &format!("its gzip is damaged: {cause}"), "try again"))?;
                if plain.len() > MAX_BYTES { Err(too_large()) } else { Ok(plain) }
            }
            packing @ ("br" | "zstd" | "deflate" | "compress") => Err(failed(
                url,
                &format!("it is packed with {packing}, unasked"),
                "download it with `curl --compressed`",
            )),
            _ => Ok(body),
        }
    }
}
