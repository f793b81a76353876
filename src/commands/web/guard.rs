//! What a model's fetch must pass, at the first request and after each redirect.

use std::{
    net::SocketAddr,
    sync::{Mutex, PoisonError},
};

use url::{Host, Url};

use crate::{
    capability::{Context, Door, Mode, Need, Page, Tint},
    config::{HostGrant, NETWORK_ALLOW},
    error::{Code, Error, Result},
    sys::{http, redact, shell::quote, words},
    web::{self, Guard},
};

/// The hosts that the person has let this conversation fetch from. Its commands do not get them.
#[derive(Default)]
struct Agreed(Mutex<Vec<HostGrant>>);

pub struct ForModel<'a> {
    named: Vec<HostGrant>,
    cx: &'a Context<'a>,
}

impl<'a> ForModel<'a> {
    pub fn new(cx: &'a Context) -> Result<Self> {
        cx.permit(Need::Find, "fetch a page", "chime web fetch")?;
        let named =
            cx.rights.map_or_else(|| cx.settings.hosts(&NETWORK_ALLOW), |rights| Ok(rights.named_hosts.clone()))?;
        Ok(Self { named, cx })
    }

    fn how_to_grant(&self, host: &str) -> String {
        match self.cx.door() {
            Door::Coder => format!("chime code --allow-host {}", quote(host)),
            Door::Secretary => {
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
        let agreed = self.cx.kept.get::<Agreed>();
        // Held while the person is asked, so that calls side by side ask once.
        let mut agreed = agreed.0.lock().unwrap_or_else(PoisonError::into_inner);
        let of_session = self.cx.rights.map(|rights| rights.grants().hosts.clone()).unwrap_or_default();
        if [&self.named, &of_session, &agreed].iter().any(|grants| web::is_granted(url, grants)) {
            return Ok(());
        }
        let host = url.host_str().unwrap_or_default();
        let place = url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"));
        let address = |page: &mut Page| page.block("  ".plain(), &words::shortened(&redact::urls(url.as_str()), 2000));
        self.cx.permit_showing(
            Need::Fetch,
            &format!("fetch pages from {place}"),
            &self.how_to_grant(&place),
            &address,
        )?;
        // A mode that asks nobody may end.
        agreed.extend(place.parse().ok().filter(|_| self.cx.rights.is_none_or(|it| it.mode() != Mode::Yolo)));
        Ok(())
    }

    fn permit_addresses(&self, url: &Url, addresses: &[SocketAddr]) -> Result<()> {
        let Some(address) = web::unnamed_address(addresses, &self.named) else { return Ok(()) };
        let (url, grant) = (redact::urls(url.as_str()), self.how_to_grant(&address.to_string()));
        let message =
            format!("a model may not fetch {url}: {} is not public, and the person has not named it", address.ip());
        Err(Error::new(Code::NeedsConsent, message, format!("a person can run `{grant}`")))
    }
}
