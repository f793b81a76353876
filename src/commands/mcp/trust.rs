use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    journal,
    list::{self, Listed},
};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Result},
    mcp::client::{Change, Journal, ServerHandle, TimeoutArgs, Trust as Level, servers_in},
    sys::{
        clock::{Time, parse_duration},
        text::with_hidden_shown,
        words::count,
    },
};

/// Set what a model may do with a server or a peer
///
/// With `allow` it calls freely, until a tool changes; chime lists the tools now, to know what you
/// allowed. With `ask` each of its calls needs your consent. With `refuse` nobody uses the server.
/// For a server of the project's .mcp.json, `ask` or `allow` also lets it start, as it is written now.
#[derive(clap::Args)]
pub struct Trust {
    /// The server's name
    server: String,

    /// How far to trust it
    #[arg(ignore_case = true)]
    level: Level,

    /// How long `allow` waits for the list of tools
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = parse_duration)]
    timeout: Duration,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    server: Listed,
    /// With `allow`, if the server answered: the tools that it covers.
    tools: Option<Vec<String>>,
    /// What had changed unseen, and is now allowed too.
    changes: Vec<Change>,
}

impl Capability for Trust {
    const NAME: &'static str = "mcp trust";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Let a model call a peer without asking", "chime mcp trust desk allow"),
        ("Let this project's server start", "chime mcp trust db ask"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let server = servers_in(cx).named(&self.server)?;
        let journal = Journal::of(&server, cx.settings)?;
        let was_refused = journal.read_trust()? == Some(Level::Refuse);
        let set = |level| journal.set_trust(level, Time::now()?, cx.cancel);
        if self.level != Level::Refuse {
            server.definition()?;
        }
        let (mut tools, mut changes) = (None, Vec::new());
        if self.level == Level::Allow {
            set(Level::Ask)?;
            cx.events.step(&format!("asking {}", self.server), None);
            match ServerHandle::open(&self.server, TimeoutArgs { timeout: Some(self.timeout) }, cx)
                .and_then(|mut link| Ok((link.refresh()?, link)))
            {
                Ok((seen, link)) => {
                    (changes, tools) = (seen, Some(link.known_tools().iter().map(|tool| tool.name.clone()).collect()))
                }
                Err(error) if error.code == Code::Interrupted => {
                    return if was_refused { set(Level::Refuse).and(Err(error)) } else { Err(error) };
                }
                Err(error) => {
                    let allowed = if journal.read()?.tools.is_some() {
                        "the tools that it last had"
                    } else {
                        "whatever tools it lists first"
                    };
                    cx.events.warn(&format!("{}; so you allow {allowed}", error.message));
                }
            }
        }
        set(self.level)?;
        Ok(Report { server: Listed::new(&server, cx), tools, changes })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(self.server.name.strong() + "  " + list::tinted(self.server.trust));
        let summary = self.server.summary.as_ref();
        let filled = |text: String| Some(with_hidden_shown(&text)).filter(|text| !text.is_empty());
        page.fields([
            ("target", summary.and_then(|it| filled(it.target.clone()))),
            ("starts in", summary.and_then(|it| filled(it.cwd.clone()?))),
            ("given", summary.and_then(|it| filled(it.given.join(", ")))),
            ("gets your", summary.and_then(|it| filled(Vec::from_iter(it.reads.clone()).join(", ")))),
            ("defined in", Some(page.path(&self.server.file))),
            (
                "covers",
                self.tools.as_ref().map(|tools| format!("{}: {}", count(tools.len(), "tool"), tools.join(", "))),
            ),
        ]);
        self.changes.iter().for_each(|change| journal::show(page, change));
    }
}
