//! Asks sites whether they are up.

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
        words::display_as_json,
    },
};

const MAX_AT_ONCE: usize = 128;
const POLL_PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct ProbeOptions {
    /// The status that means up. Without it, any 2xx.
    pub expect: Option<u16>,
    /// For one attempt, redirects included.
    pub timeout: Duration,
    /// How long to keep trying.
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
    /// A redirect loop, or a redirect to something that is no web address.
    Redirect,
    /// It answered, with the wrong status.
    Status,
}
display_as_json!(Cause);

pub struct Answer {
    pub http_code: Option<u16>,
    pub latency_ms: u64,
    /// Where redirects led.
    pub final_url: Url,
    pub down: Option<(Cause, String)>,
    pub attempts: usize,
}

/// One answer for each URL, in order. `answered` hears of each as it comes.
pub fn probe_all(urls: &[Url], terms: ProbeOptions, cancel: &Cancel, answered: impl Fn(usize)) -> Result<Vec<Answer>> {
    let give_up_at = terms.wait.map(|wait| Instant::now() + wait);
    let queue = Arc::new(Mutex::new(urls.iter().cloned().enumerate().collect::<Vec<_>>()));
    let (sender, receiver) = mpsc::channel();
    for _ in 0..urls.len().min(MAX_AT_ONCE) {
        let (queue, sender, cancel) = (Arc::clone(&queue), sender.clone(), cancel.clone());
        let next = move || queue.lock().pop();
        // Not scoped: a blocked socket cannot be cancelled, and Ctrl-C must not wait for it.
        let work = move || {
            while let Some((at, url)) = next() {
                if sender.send((at, poll(&url, terms, give_up_at, &cancel))).is_err() {
                    break;
                }
            }
        };
        thread::Builder::new().spawn(work).map_err(|cause| {
            Error::new(Code::Io, format!("cannot start a thread: {cause}"), "choose fewer projects")
        })?;
    }
    drop(sender);
    let mut answers = Vec::new();
    while let Some((at, answer)) = cancel.receive(&receiver)? {
        answered(at);
        answers.push((at, answer));
    }
    answers.sort_by_key(|(at, _)| *at);
    Ok(answers.into_iter().map(|(_, answer)| answer).collect())
}

fn poll(url: &Url, terms: ProbeOptions, give_up_at: Option<Instant>, cancel: &Cancel) -> Answer {
    let left = || give_up_at.map(|end| end.saturating_duration_since(Instant::now()));
    let mut attempts = 0;
    loop {
        attempts += 1;
        let timeout = left().map_or(terms.timeout, |left| terms.timeout.min(left.max(2 * POLL_PAUSE)));
        let answer = Answer { attempts, ..attempt(url, terms.expect, timeout) };
        match left() {
            Some(left) if answer.down.is_some() && !left.is_zero() && !cancel.requested() => {
                thread::sleep(POLL_PAUSE.min(left))
            }
            _ => return answer,
        }
    }
}

fn attempt(url: &Url, expect: Option<u16>, timeout: Duration) -> Answer {
    let started = Instant::now();
    let (mut url, mut http_code, mut redirects) = (url.clone(), None, 0);
    let mut cookies = http::Cookies::default();
    let down = loop {
        let left = timeout.saturating_sub(started.elapsed()).max(Duration::from_millis(1));
        let head = match http::get(&url, &mut cookies, left) {
            Ok(head) => head,
            Err(failure) => {
                http_code = None;
                break Some((failure.kind.into(), failure.detail));
            }
        };
        let status = *http_code.insert(head.status);
        if expect.map_or((200..300).contains(&status), |expected| expected == status) {
            break None;
        }
        let Some(location) = head.location.filter(|_| http::is_redirect(status)) else {
            let wanted = expect.map_or_else(|| "2xx".to_owned(), |expected| expected.to_string());
            break Some((Cause::Status, format!("answered {status}, not {wanted}")));
        };
        redirects += 1;
        match http::redirected(&url, &location) {
            Some(next) if redirects <= MAX_REDIRECTS => url = next,
            Some(_) => {
                break Some((Cause::Redirect, format!("more than {MAX_REDIRECTS} redirects")));
            }
            None => {
                break Some((Cause::Redirect, "redirected to something that is no web address".to_owned()));
            }
        }
    };
    Answer { http_code, latency_ms: clock::millis(started.elapsed()), final_url: url, down, attempts: 1 }
}

impl From<FailureKind> for Cause {
    fn from(fault: FailureKind) -> Self {
        match fault {
            FailureKind::Dns => Self::Dns,
            FailureKind::Refused => Self::Refused,
            FailureKind::Tls => Self::Tls,
            FailureKind::Timeout => Self::Timeout,
            FailureKind::Proxy => Self::Proxy,
            FailureKind::Network => Self::Network,
        }
    }
}
