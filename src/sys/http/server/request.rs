//! Parses the head of a request, and describes why a request is rejected.

use std::io::{self, BufRead, Read};

use super::StatusCode;

pub(super) const MAX_HEAD_BYTES: u64 = 16 << 10;
const MAX_HEADERS: usize = 100;

/// A request's method, target and headers.
pub struct Head {
    pub method: String,
    /// The path without the query. It is not percent-decoded.
    pub path: String,
    /// The text after the first `?`, still encoded.
    raw_query: String,
    /// The headers, with their names in lower case.
    headers: Vec<(String, String)>,
}

impl Head {
    /// Reads up to the blank line that ends the head, and leaves the body unread.
    pub(super) fn read(reader: impl BufRead) -> Result<Self, Rejection> {
        let mut bytes = Vec::new();
        let mut reader = Read::take(reader, MAX_HEAD_BYTES);
        while reader.read_until(b'\n', &mut bytes)? > 0 {
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            if request.parse(&bytes).map_err(|_| Rejection::malformed("head"))?.is_complete() {
                return Ok(Self::from_parsed(&request));
            }
        }

        if reader.limit() == 0 {
            Err(Rejection::new(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "the request's head is over 16 KiB"))
        } else {
            Err(Rejection::malformed("head"))
        }
    }

    fn from_parsed(request: &httparse::Request) -> Self {
        let target = request.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let headers = request
            .headers
            .iter()
            .map(|header| (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).trim().to_owned()));
        Self {
            method: request.method.unwrap_or_default().to_owned(),
            path: path.to_owned(),
            raw_query: query.to_owned(),
            headers: headers.collect(),
        }
    }

    /// Returns the value of the header `name`, which must be in lower case. The values of a repeated header are joined
    /// with commas, so that a check cannot pass on one value and miss another.
    pub fn header(&self, name: &str) -> Option<String> {
        let values = self.headers.iter().filter(|(header, _)| header == name).map(|(_, value)| value.clone());
        values.reduce(|joined, value| format!("{joined}, {value}"))
    }

    /// Returns whether the request comes from a page of the very host and port that it is sent to.
    pub fn is_same_origin(&self) -> bool {
        self.header("origin").zip(self.header("host")).is_some_and(|(origin, host)| origin == format!("http://{host}"))
    }

    /// Returns the decoded value of the first query parameter called `name`.
    pub fn query(&self, name: &str) -> Option<String> {
        let mut parameters = url::form_urlencoded::parse(self.raw_query.as_bytes());
        parameters.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }
}

/// The reason why a request is not served, and the status to answer it with.
pub struct Rejection {
    pub status: StatusCode,
    pub reason: String,
}

impl Rejection {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub(super) fn malformed(part: &str) -> Self {
        Self::new(StatusCode::BAD_REQUEST, format!("the request's {part} is malformed"))
    }
}

impl From<io::Error> for Rejection {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::TimedOut => Self::new(StatusCode::REQUEST_TIMEOUT, "the request came too slowly"),
            _ => Self::new(StatusCode::BAD_REQUEST, format!("the request broke off: {cause}")),
        }
    }
}
