//! Lets in only the browser that was given the token, and answers its requests.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use serde_json::json;

use super::{
    actions::{Actions, Answer},
    pages::{Mode, Pages},
    reports::{Reader, Reports},
    templates::{SCRIPTS, STYLE},
    widgets::{Preset, TRENDS},
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{
        browser,
        http::server::{self, AccessPolicy, BearerToken, Exchange, Handler, Head, Rejection, Response, StatusCode},
        memory, random,
    },
    unattended::{daily_scores, review, tasks::History},
};

const MAX_BODY_BYTES: usize = 1 << 20;
const UPKEEP_INTERVAL: Duration = Duration::from_secs(120);
const HTML: &str = "text/html; charset=utf-8";
const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub struct Options {
    pub address: SocketAddr,
    pub is_read_only: bool,
    pub opens_browser: bool,
}

struct Dashboard<'scope, 'env> {
    pages: Pages<'scope, 'env>,
    actions: Actions,
    token: BearerToken,
    /// The cookie's name, which has the port, since a browser sends the cookies of all ports to each.
    cookie_name: String,
    cookie_value: String,
    /// The token that the browser is started with. Other users can read a command line, so it works only once.
    launch_token: BearerToken,
    is_launched: AtomicBool,
}

/// Serves until it is interrupted. `announce` gets the address with its token, once the server listens.
pub fn serve(options: &Options, announce: impl FnOnce(String), cx: &Context) -> Result<()> {
    let to_error = |cause: io::Error| {
        let message = format!("cannot listen on {}: {cause}", options.address);
        Error::new(Code::Io, message, "choose another --port or --address; port 0 takes a free one").with_source(cause)
    };
    let listener = TcpListener::bind(options.address).map_err(to_error)?;
    let address = for_browser(listener.local_addr().map_err(to_error)?);
    let (token, launch_token) = (random::token()?, random::token()?);
    announce(format!("http://{address}/?token={token}"));
    if options.opens_browser
        && let Err(error) = browser::open(&format!("http://{address}/?token={launch_token}"))
    {
        cx.events.warn(&format!("no browser was opened, as chime {error}; open the address yourself"));
    }

    memory::share_one_heap();
    let reports = Reports::default();
    thread::scope(|scope| {
        let reader = Reader { reports: &reports, cx, scope };
        if !options.is_read_only {
            scope.spawn(move || keep_up(reader));
        }
        let dashboard = Dashboard {
            pages: Pages { reader, mode: if options.is_read_only { Mode::ReadOnly } else { Mode::Live } },
            actions: Actions::default(),
            token: BearerToken::new(&token),
            cookie_name: format!("chime-{}", address.port()),
            cookie_value: token,
            launch_token: BearerToken::new(&launch_token),
            is_launched: AtomicBool::new(!options.opens_browser),
        };
        let access =
            AccessPolicy { token: None, host_names: Vec::new(), listen_address: options.address.ip(), has_pages: true };
        let ending = server::run(&listener, &access, &dashboard, cx.cancel);
        // The threads that are left watch this, also if the server has failed.
        cx.cancel.request();
        ending
    })
}

/// Returns an address at which a browser on this machine reaches the server. Browsers refuse `0.0.0.0`.
fn for_browser(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        let loopback: IpAddr = if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
        address.set_ip(loopback);
    }
    address
}

/// Notices the patches that were applied by hand, which takes too long for each request, and records the day's scores.
fn keep_up(reader: Reader) {
    let cx = reader.cx;
    loop {
        // An error is shown by the page that reads the same history.
        let _ = History::open(cx.settings).and_then(|history| review::catch_up(&history, cx));
        if daily_scores::record_if_due(cx) {
            reader.expire([TRENDS]);
        }
        if cx.cancel.sleep(UPKEEP_INTERVAL).is_err() {
            return;
        }
    }
}

impl Handler for Dashboard<'_, '_> {
    fn handle(&self, head: &Head, exchange: &mut Exchange) -> io::Result<()> {
        let response =
            self.answer(head, exchange).map_or_else(|rejection| self.rejection_response(rejection), with_headers);
        exchange.respond(&response)
    }

    fn rejection_response(&self, Rejection { status, reason }: Rejection) -> Response {
        with_headers(Response::new(status, "text/plain; charset=utf-8", format!("chime dashboard: {reason}\n")))
    }
}

fn with_headers(response: Response) -> Response {
    HEADERS.into_iter().fold(response, |response, (name, value)| response.with_header(name, value))
}

impl Dashboard<'_, '_> {
    fn answer(&self, head: &Head, exchange: &mut Exchange) -> Result<Response, Rejection> {
        let Self { cookie_name, cookie_value, .. } = self;
        // A container's health check has no token, and learns only that the server answers.
        if head.method == "GET" && head.path == "/health" {
            return Ok(Response::new(StatusCode::OK, "text/plain; charset=utf-8", "ok\n"));
        }
        if head.method == "GET" && head.query("token").is_some_and(|given| self.use_token(&given)) {
            let preset = Preset::ALL.into_iter().find(|preset| head.path == format!("/{preset}"));
            let cookie = format!("{cookie_name}={cookie_value}; Path=/; HttpOnly; SameSite=Strict");
            let location = preset.map_or("/".to_owned(), |preset| format!("/{preset}"));
            return Ok(Response::empty(StatusCode::SEE_OTHER)
                .with_header("set-cookie", cookie)
                .with_header("location", location));
        }

        let cookies = head.header("cookie").unwrap_or_default();
        let mut pairs = cookies.split(';').filter_map(|cookie| cookie.trim().split_once('='));
        if !pairs.any(|(name, value)| name == cookie_name && self.token.is(value)) {
            return Err(Rejection::new(
                StatusCode::UNAUTHORIZED,
                "open the whole address that it printed when it started",
            ));
        }
        match head.method.as_str() {
            "GET" => Ok(self.show(head)),
            "POST" => self.act(head, exchange),
            _ => Err(Rejection::new(StatusCode::METHOD_NOT_ALLOWED, "it takes GET and POST")),
        }
    }

    /// Returns whether a token in an address is good, and uses it up if it is the browser's.
    fn use_token(&self, given: &str) -> bool {
        self.token.is(given) || (self.launch_token.is(given) && !self.is_launched.swap(true, Relaxed))
    }

    fn show(&self, head: &Head) -> Response {
        let pages = self.pages;
        let id = head.query("id").unwrap_or_default();
        let view = head.path.strip_prefix('/').map_or("", |name| if name.is_empty() { "review" } else { name });
        let body = match view {
            "dashboard.css" => return Response::new(StatusCode::OK, "text/css; charset=utf-8", STYLE),
            _ if let Some((_, script)) = SCRIPTS.into_iter().find(|(name, _)| *name == view) => {
                return Response::new(StatusCode::OK, "text/javascript; charset=utf-8", script);
            }
            "review" => pages.review(),
            "item" => pages.detail("item", &["review", "show", "--", &id]),
            "session" => pages.detail("session", &["sessions", "show", "--", &id]),
            _ => match Preset::ALL.into_iter().find(|preset| preset.to_string() == view) {
                Some(preset) => pages.canvas(preset),
                None => Err(Error::new(Code::UnknownPage, "there is no such page", "choose a view above")),
            },
        };
        let (status, page) = match body.and_then(|body| pages.page(view, body)) {
            Ok(page) => (StatusCode::OK, Ok(page)),
            Err(error) => {
                let status =
                    if error.code.exit_code() == 2 { StatusCode::NOT_FOUND } else { StatusCode::INTERNAL_SERVER_ERROR };
                (status, Pages::problem(&error).and_then(|body| pages.page("problem", body)))
            }
        };
        page.map_or_else(
            |error| Response::new(status, "text/plain", error.message),
            |page| Response::new(status, HTML, page),
        )
    }

    fn act(&self, head: &Head, exchange: &mut Exchange) -> Result<Response, Rejection> {
        // A page on another port of this machine is of the same site, so its requests carry the cookie.
        if !head.is_same_origin() {
            return Err(Rejection::new(StatusCode::FORBIDDEN, "an action must come from its own page"));
        }
        if self.pages.mode != Mode::Live {
            return Err(Rejection::new(StatusCode::FORBIDDEN, "it was started with --read-only"));
        }
        if head.path != "/action" {
            return Err(Rejection::new(StatusCode::NOT_FOUND, "there is no such action"));
        }
        let answer = match serde_json::from_slice(&exchange.read_body(head, MAX_BODY_BYTES)?) {
            Ok(request) => self.actions.run(request, self.pages),
            Err(cause) => {
                Answer::failed(&Error::new(Code::Usage, format!("the action is malformed: {cause}"), "reload the page"))
            }
        };
        let status = if answer.ok { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY };
        Ok(Response::new(status, "application/json", json!(answer).to_string()))
    }
}
