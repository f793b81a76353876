use std::io;

use super::SessionArgs;
use crate::{
    agent::{DefaultPolicy, TurnReport},
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    sys::text,
};

const MAX_STDIN_BYTES: u64 = 8 << 20;

/// Ask a model one thing; it answers by running chime's commands
///
/// The answer streams to stdout, and what it runs goes to stderr. Exit 5 if a call needed your consent and there was no
/// terminal. Exit 6 at a limit on spending, rounds or the length of a reply.
#[derive(clap::Args)]
pub struct Ask {
    /// What to ask; `-` reads it from stdin. A leading /strong, /balanced, /fast or /cheap forces a tier
    #[arg(required_unless_present = "stdin")]
    text: Vec<String>,

    /// Append stdin to the text
    #[arg(long)]
    stdin: bool,

    #[command(flatten)]
    opening: SessionArgs,
}

impl Capability for Ask {
    const NAME: &'static str = "ask";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Ask about your projects", "chime ask 'which of my projects have unpushed work?'"),
        ("Ask about a file", "chime ask --stdin 'why did this build fail?' < /dev/null"),
    ];
    type Report = TurnReport;

    fn run(self, cx: &Context) -> Result<TurnReport> {
        let mut agent = self.opening.agent(cx)?;
        agent.mention_ignored_key(cx);
        let (typed, attached) = message(&self.text, self.stdin, cx)?;
        agent.turn(&typed, attached.as_deref(), &mut DefaultPolicy, cx)
    }
}

/// What was typed, and what is attached to it.
pub fn message(words: &[String], attaches_stdin: bool, cx: &Context) -> Result<(String, Option<String>)> {
    Ok(match words.join(" ") {
        typed if typed == "-" => (stdin(cx)?, None),
        typed => (typed, attaches_stdin.then(|| stdin(cx)).transpose()?),
    })
}

fn stdin(cx: &Context) -> Result<String> {
    let refusal = |why: &str| Error::new(Code::BadFile, format!("stdin {why}"), "send text, and less of it");
    let bytes = cx.stdin(MAX_STDIN_BYTES)?.map_err(|cause| match cause.kind() {
        io::ErrorKind::FileTooLarge => refusal("is over 8 MiB"),
        _ => Error::io("read", "stdin".as_ref(), &cause),
    })?;
    let text = text::decode(&bytes).checked().map_err(|why| refusal(&why))?;
    Ok(text.replace("\r\n", "\n").trim_end().to_owned())
}

impl Render for TurnReport {
    fn verdict(&self) -> Verdict {
        self.failure.clone().into()
    }

    /// The answer was shown as it came.
    fn text(&self, _: &mut Page) {}
}
