//! `chime dashboard`: serves the dashboard, or exports it.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Outcome, Page, Render, ToolPolicy},
    dashboard::{self, Options},
    error::{Code, Result},
    sys::{http::server, paths, store},
};

/// Serve a page on this machine that shows whether all is well, what was done, and what awaits you
///
/// By default it listens on loopback only. Its address has a fresh token. Ctrl-C stops it.
#[derive(clap::Args)]
pub struct Dashboard {
    /// The port; 0 takes any free one
    #[arg(long, default_value_t = 0)]
    port: u16,

    /// The IP address to listen on, such as 0.0.0.0 in a container
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    address: IpAddr,

    /// Allow an address other than loopback, although chime has no TLS to protect the token
    #[arg(long)]
    without_tls: bool,

    /// Do not open the browser
    #[arg(long)]
    no_open: bool,

    /// Hide and refuse every action
    #[arg(long)]
    read_only: bool,

    /// Write one self-contained page with no actions and no token, and serve nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["port", "address"], value_hint = clap::ValueHint::FilePath)]
    export: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The address with its token, which is printed once the server listens.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// The file that was exported.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

impl Capability for Dashboard {
    const NAME: &'static str = "dashboard";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Start the morning", "chime dashboard"), ("Keep a page from CI", "chime dashboard --export fleet.html")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if let Some(file) = &self.export {
            let path = cx.resolve(file)?;
            store::write_public(&path, dashboard::export(cx)?.as_bytes())?;
            return Ok(Report { url: None, file: Some(paths::to_text(&path)) });
        }
        let address = SocketAddr::new(self.address, self.port);
        if !self.without_tls {
            server::require_loopback(self.address)?;
        }
        let options = Options { address, is_read_only: self.read_only, opens_browser: !self.no_open };
        let announce =
            |url| cx.prompt.show_outcome_as_json_line(&Outcome::of(Ok(Report { url: Some(url), file: None })));
        match dashboard::serve(&options, announce, cx) {
            Err(error) if error.code != Code::Interrupted => Err(error),
            _ => Ok(Report { url: None, file: None }),
        }
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if let Some(url) = &self.url {
            page.line(url);
            page.write_stderr("The dashboard is at that address until you press Ctrl-C.\n");
        }
        if let Some(file) = &self.file {
            page.line(format!("Wrote {}.", page.path(file)));
        }
    }
}
