//! Checks whether sites are up, by sending each one an HTTP GET.

use std::{
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

use crate::{
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        clock,
        http::{self, FailureKind, MAX_REDIRECTS},
        open_files,
        words::display_as_json,
    },
};

const MAX_PARALLEL_REQUESTS: usize = 128;
const RETRY_DELAY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct ProbeOptions {
    /// The HTTP status that means up. If it is `None`, any 2xx does.
    pub expected_status: Option<u16>,
    /// The time limit for one attempt, including its redirects.
    pub timeout: Duration,
    /// How long to keep retrying a site that is down.
    pub wait: Option<Duration>,
}

/// Why a site counts as down.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Dns,
    Refused,
    Tls,
    Timeout,
    Proxy,
    Network,
    /// A redirect loop, or a redirect to something that is not a web address.
    Redirect,
    /// The site responded with an unexpected status.
    Status,
}
display_as_json!(Cause);

/// The result of the last attempt to reach a site.
pub struct ProbeResult {
    pub http_code: Option<u16>,
    pub latency_ms: u64,
    /// The URL after any redirects.
    pub final_url: Url,
    /// Why the site is down, with a description. It is `None` if the site is up.
    pub failure: Option<(Cause, String)>,
    pub attempts: usize,
}

/// Probes all URLs in parallel, and returns their results in the same order.
///
/// `on_finished` is called with a URL's index as soon as its result arrives.
pub fn probe_all(
    urls: &[Url],
    options: ProbeOptions,
    cancel: &Cancel,
    on_finished: impl Fn(usize),
) -> Result<Vec<ProbeResult>> {
    let deadline = options.wait.map(|wait| Instant::now() + wait);
    let queue = Arc::new(Mutex::new(urls.iter().cloned().enumerate().collect::<Vec<_>>()));
    let (sender, receiver) = mpsc::channel();
    for _ in 0..urls.len().min(open_files::pool_size(MAX_PARALLEL_REQUESTS, 3)) {
        let queue = Arc::clone(&queue);
        let sender = sender.clone();
        let cancel = cancel.clone();
        // This closure releases the lock before the request starts.
        let next_url = move || queue.lock().pop();
        let worker = move || {
            while let Some((index, url)) = next_url() {
                let result = probe_until_up(&url, options, deadline, &cancel);
                if sender.send((index, result)).is_err() {
                    break;
                }
            }
        };
        // The thread is not scoped, because a blocked socket cannot be cancelled and Ctrl-C must not wait for it.
        thread::Builder::new().spawn(worker).map_err(|cause| {
            Error::new(Code::Io, format!("cannot start a thread: {cause}"), "choose fewer projects").with_source(cause)
        })?;
    }
    drop(sender);

    let mut results = Vec::new();
    while let Some((index, result)) = cancel.receive(&receiver)? {
        on_finished(index);
        results.push((index, result));
    }
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// Retries until the site is up or the deadline has passed. Without a deadline, it makes one attempt.
fn probe_until_up(url: &Url, options: ProbeOptions, deadline: Option<Instant>, cancel: &Cancel) -> ProbeResult {
    let time_left = || deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
    let mut attempts = 0;
    loop {
        attempts += 1;
        // An attempt close to the deadline still gets enough time to succeed.
        let timeout = match time_left() {
            Some(left) => options.timeout.min(left.max(2 * RETRY_DELAY)),
            None => options.timeout,
        };
        let result = ProbeResult { attempts, ..probe_once(url, options.expected_status, timeout) };

        let left = time_left().unwrap_or(Duration::ZERO);
        if result.failure.is_none() || left.is_zero() || cancel.is_requested() {
            return result;
        }
        thread::sleep(RETRY_DELAY.min(left));
    }
}

/// Makes one attempt, following redirects until the expected status or a failure.
fn probe_once(url: &Url, expected_status: Option<u16>, timeout: Duration) -> ProbeResult {
    let started = Instant::now();
    let mut url = url.clone();
    let mut http_code;
    let mut redirects = 0;
    let mut cookies = http::CookieJar::default();

    let failure = loop {
        let time_left = timeout.saturating_sub(started.elapsed()).max(Duration::from_millis(1));
        let response = match http::probe(&url, &mut cookies, time_left) {
            Ok(response) => response,
            Err(failure) => {
                http_code = None;
                break Some((failure.kind.into(), failure.detail));
            }
        };
        let status = response.status;
        http_code = Some(status);
        if expected_status.map_or((200..300).contains(&status), |expected| expected == status) {
            break None;
        }

        let location = match response.location {
            Some(location) if http::is_redirect(status) => location,
            _ => {
                let expected = expected_status.map_or_else(|| "2xx".to_owned(), |expected| expected.to_string());
                break Some((Cause::Status, format!("answered {status}, not {expected}")));
            }
        };
        let Some(next_url) = http::redirect_target(&url, &location) else {
            break Some((Cause::Redirect, "redirected to something that is no web address".to_owned()));
        };
        redirects += 1;
        if redirects > MAX_REDIRECTS {
            break Some((Cause::Redirect, format!("more than {MAX_REDIRECTS} redirects")));
        }
        url = next_url;
    };
    ProbeResult { http_code, latency_ms: clock::millis(started.elapsed()), final_url: url, failure, attempts: 1 }
}

impl From<FailureKind> for Cause {
    fn from(kind: FailureKind) -> Self {
        match kind {
            FailureKind::Dns => Self::Dns,
            FailureKind::Refused => Self::Refused,
            FailureKind::Tls => Self::Tls,
            FailureKind::Timeout => Self::Timeout,
            FailureKind::Proxy => Self::Proxy,
            FailureKind::Network => Self::Network,
        }
    }
}
