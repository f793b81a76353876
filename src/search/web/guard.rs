//! What a model's fetch must pass, at the first request and after each redirect.

use std::net::SocketAddr;

use parking_lot::Mutex;
use url::{Host, Position, Url};

use super::Guard;
use crate::{
    capability::{Action, Context, Mode, Page, Styled, Toolset},
    config::{HostGrant, NETWORK_ALLOW},
    error::{Code, Error, Result},
    search::web,
    sys::{http, redact, shell::quote, words},
};

/// The hosts that the person has let this conversation fetch from. Its commands do not get them.
#[derive(Default)]
pub struct ApprovedHosts(Mutex<Vec<HostGrant>>);

pub struct ForModel<'a> {
    named: Vec<HostGrant>,
    cx: &'a Context<'a>,
}

impl<'a> ForModel<'a> {
    pub fn new(cx: &'a Context) -> Result<Self> {
        cx.authorize(Action::Search, "fetch a page", "chime web fetch")?;
        let named =
            cx.rights.map_or_else(|| cx.settings.get(&NETWORK_ALLOW), |rights| Ok(rights.named_hosts.clone()))?;
        Ok(Self { named, cx })
    }

    fn how_to_grant(&self, host: &str) -> String {
        match self.cx.toolset() {
            Toolset::Coding => format!("chime code --allow-host {}", quote(host)),
            Toolset::General => {
                let hosts = Vec::from_iter(self.named.iter().map(HostGrant::to_string).chain([host.to_owned()]));
                format!("chime config set {} {}", NETWORK_ALLOW.key, quote(hosts.join(",")))
            }
        }
    }
}

impl Guard for ForModel<'_> {
    fn permit_host(&self, url: &Url) -> Result<()> {
        // No yes could open these, so nobody is asked.
        let port = url.port_or_known_default().unwrap_or_default();
        match url.host() {
            Some(Host::Ipv4(ip)) => self.permit_addresses(url, &[(ip, port).into()])?,
            Some(Host::Ipv6(ip)) => self.permit_addresses(url, &[(ip, port).into()])?,
            _ if http::is_loopback(url) && !web::is_granted(url, &self.named) => {
                self.permit_addresses(url, &[([127, 0, 0, 1], port).into()])?;
            }
            _ => {}
        }
        let agreed = self.cx.state.get::<ApprovedHosts>();
        // Held while the person is asked, so that calls side by side ask once.
        let mut agreed = agreed.0.lock();
        let of_session = self.cx.rights.map(|rights| rights.grants().hosts.clone()).unwrap_or_default();
        if [&self.named, &of_session, &agreed].iter().any(|grants| web::is_granted(url, grants)) {
            return Ok(());
        }
        let place = place(url);
        let address = |page: &mut Page| page.block("  ".plain(), &words::shortened(&redact::urls(url.as_str()), 2000));
        self.cx.authorize_with_detail(
            Action::Fetch,
            &format!("fetch pages from {place}"),
            &self.how_to_grant(&place),
            &address,
        )?;
        // A mode that asks nobody may end. A yes to the plain name covers its two usual ports, and no pattern.
        if self.cx.rights.is_none_or(|it| it.mode() != Mode::Yolo) && !place.contains('*') {
            let ports: &[&str] = if url.port().is_some() { &[""] } else { &[":80", ":443"] };
            agreed.extend(ports.iter().filter_map(|port| format!("{place}{port}").parse().ok()));
        }
        Ok(())
    }

    fn permit_addresses(&self, url: &Url, addresses: &[SocketAddr]) -> Result<()> {
        let (what, grant) = match web::unnamed_address(addresses, &self.named) {
            Some(address) if url.domain() == Some("localhost") => (address.ip().to_string(), place(url)),
            Some(address) => (address.ip().to_string(), address.to_string()),
            None if addresses.is_empty() && !web::may_go_unchecked(url, &self.named) => (place(url), place(url)),
            None => return Ok(()),
        };
        let url = redact::urls(url.as_str());
        let message = format!("a model may not fetch {url}: {what} is not public, and the person has not named it");
        Err(Error::new(Code::NeedsConsent, message, format!("a person can run `{}`", self.how_to_grant(&grant))))
    }
}

/// Its host, with its port if that is not the usual one.
fn place(url: &Url) -> String {
    url[Position::BeforeHost..Position::AfterPort].to_owned()
}
