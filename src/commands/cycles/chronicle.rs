//! `chime cycles chronicle`: shows the end of `CHRONICLE.md`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    unattended::tasks::chronicle::{self, Section},
};

/// Show the latest sections of the chronicle, the log of what the cycles and the engines did
#[derive(clap::Args)]
pub struct Chronicle {
    /// Show at most N sections
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..=1000))]
    limit: u16,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The sections, newest first.
    sections: Vec<Section>,
}

impl Capability for Chronicle {
    const NAME: &'static str = "cycles chronicle";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Read what happened last", "chime cycles chronicle")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        Ok(Report { sections: chronicle::latest(self.limit.into(), cx.settings)? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.sections.is_empty() {
            page.line("The chronicle is empty. `chime run` writes it.");
        }
        for Section { time, title, text } in self.sections.iter().rev() {
            page.gap();
            page.line(time.map(|time| time.format_local("%F %H:%M  ")).unwrap_or_default().faint() + title.strong());
            page.block("  ", text);
        }
    }
}
