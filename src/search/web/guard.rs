//! Checks whether a model may fetch a URL, at the first request and after each redirect.

use std::net::SocketAddr;

use parking_lot::Mutex;
use url::{Host, Position, Url};

use super::{FetchGuard, host_policy};
use crate::{
    capability::{Action, Context, Mode, Page, Styled, Toolset},
    config::{HostGrant, NETWORK_ALLOW},
    error::{Code, Error, Result},
    sys::{http, redact, shell::quote, words},
};

/// The hosts that the user has approved for this conversation's fetches. Its shell commands do not get access to them.
#[derive(Default)]
pub struct ApprovedHosts(Mutex<Vec<HostGrant>>);

/// The guard for a fetch that a model or an MCP client has asked for.
pub struct ModelGuard<'a> {
    /// The hosts that the user has named in the settings or on the command line. Only these can open a private address.
    named_hosts: Vec<HostGrant>,
    cx: &'a Context<'a>,
}

impl<'a> ModelGuard<'a> {
    pub fn new(cx: &'a Context) -> Result<Self> {
        cx.authorize(Action::Search, "fetch a page", "chime web fetch")?;
        let named_hosts = match cx.rights {
            Some(rights) => rights.named_hosts.clone(),
            None => cx.settings.get(&NETWORK_ALLOW)?,
        };
        Ok(Self { named_hosts, cx })
    }

    /// Returns the command with which the user can allow `host`.
    fn grant_command(&self, host: &str) -> String {
        match self.cx.toolset() {
            Toolset::Coding => format!("chime code --allow-host {}", quote(host)),
            Toolset::General => {
                let mut hosts: Vec<String> = self.named_hosts.iter().map(HostGrant::to_string).collect();
                hosts.push(host.to_owned());
                format!("chime config set {} {}", NETWORK_ALLOW.key, quote(hosts.join(",")))
            }
        }
    }
}

impl FetchGuard for ModelGuard<'_> {
    fn authorize_host(&self, url: &Url) -> Result<()> {
        // Approval cannot open a private address, so an obvious one is refused before the user is asked.
        let port = url.port_or_known_default().unwrap_or_default();
        match url.host() {
            Some(Host::Ipv4(ip)) => self.authorize_addresses(url, &[(ip, port).into()])?,
            Some(Host::Ipv6(ip)) => self.authorize_addresses(url, &[(ip, port).into()])?,
            _ if http::is_loopback(url) && !host_policy::is_granted(url, &self.named_hosts) => {
                self.authorize_addresses(url, &[([127, 0, 0, 1], port).into()])?;
            }
            _ => {}
        }

        let approved_hosts = self.cx.state.get::<ApprovedHosts>();
        // The lock is held while the user is asked, so that parallel calls ask only once.
        let mut approved = approved_hosts.0.lock();
        let session_hosts = self.cx.rights.map(|rights| rights.grants().hosts.clone()).unwrap_or_default();
        if [&self.named_hosts, &session_hosts, &approved].iter().any(|grants| host_policy::is_granted(url, grants)) {
            return Ok(());
        }

        let host = host_with_port(url);
        let show_url = |page: &mut Page| page.block("  ".plain(), &words::ellipsize(&redact::urls(url.as_str()), 2000));
        self.cx.authorize_with_detail(
            Action::Fetch,
            &format!("fetch pages from {host}"),
            &self.grant_command(&host),
            &show_url,
        )?;

        // Nothing is remembered in yolo mode, which asks nobody and may end, or for a host that would be read as a
        // pattern. Approving a host without a port covers ports 80 and 443.
        let is_yolo = self.cx.rights.is_some_and(|rights| rights.mode() == Mode::Yolo);
        if !is_yolo && !host.contains('*') {
            let ports: &[&str] = if url.port().is_some() { &[""] } else { &[":80", ":443"] };
            approved.extend(ports.iter().filter_map(|port| format!("{host}{port}").parse().ok()));
        }
        Ok(())
    }

    fn authorize_addresses(&self, url: &Url, addresses: &[SocketAddr]) -> Result<()> {
        let (refused, grant) = match host_policy::first_forbidden_address(addresses, &self.named_hosts) {
            Some(address) if url.domain() == Some("localhost") => (address.ip().to_string(), host_with_port(url)),
            Some(address) => (address.ip().to_string(), address.to_string()),
            None if addresses.is_empty() && !host_policy::may_resolve_through_proxy(url, &self.named_hosts) => {
                (host_with_port(url), host_with_port(url))
            }
            None => return Ok(()),
        };
        let url = redact::urls(url.as_str());
        let message = format!("a model may not fetch {url}: {refused} is not public, and the person has not named it");
        Err(Error::new(Code::NeedsConsent, message, format!("a person can run `{}`", self.grant_command(&grant))))
    }
}

/// Returns the URL's host, with the port if that is not the scheme's default.
fn host_with_port(url: &Url) -> String {
    url[Position::BeforeHost..Position::AfterPort].to_owned()
}
