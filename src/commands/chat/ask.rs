//! `chime ask`: sends one message to a model, which answers by running commands.

use std::io;

use super::{AttachArgs, SessionArgs};
use crate::{
    agent::{DefaultPolicy, TurnInput, TurnReport},
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    sys::text,
};

const MAX_STDIN_BYTES: u64 = 8 << 20;

/// Ask a model one question, which it answers by running chime's commands
///
/// The answer streams to stdout, and the commands that the model runs are shown on stderr. Exits 5 if a call needed
/// your consent and there was no terminal. Exits 6 at a limit on spending, rounds or the length of a reply.
#[derive(clap::Args)]
pub struct Ask {
    /// The question, or `-` to read it from stdin. A leading /strong, /balanced, /fast or /cheap forces a tier
    #[arg(required_unless_present = "stdin")]
    text: Vec<String>,

    /// Append stdin to the text
    #[arg(long)]
    stdin: bool,

    /// Print each event as a line of JSON as it happens, and the report as the last line
    #[arg(long)]
    events: bool,

    #[command(flatten)]
    attach_args: AttachArgs,

    #[command(flatten)]
    session_args: SessionArgs,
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
        let mut agent = self.session_args.start_agent(cx)?;
        agent.mention_ignored_key(cx);
        let input = TurnInput { images: self.attach_args.read(cx)?, ..read_message(&self.text, self.stdin, cx)? };
        agent.run_turn(&input, &mut DefaultPolicy, cx)
    }
}

/// Returns the message from the command line, and the text of stdin if it is to be attached. If the message is `-`,
/// stdin is the message itself.
pub fn read_message(words: &[String], attaches_stdin: bool, cx: &Context) -> Result<TurnInput> {
    let typed = words.join(" ");
    if typed == "-" {
        return Ok(TurnInput::typed(&read_stdin(cx)?));
    }
    let appended = if attaches_stdin { vec![read_stdin(cx)?] } else { Vec::new() };
    Ok(TurnInput { typed, appended, ..TurnInput::default() })
}

fn read_stdin(cx: &Context) -> Result<String> {
    let bad_input = |reason: &str| Error::new(Code::BadFile, format!("stdin {reason}"), "send text, and less of it");
    let bytes = cx.stdin(MAX_STDIN_BYTES)?.map_err(|cause| match cause.kind() {
        io::ErrorKind::FileTooLarge => bad_input("is over 8 MiB").with_source(cause),
        _ => Error::io("read", "stdin".as_ref(), &cause),
    })?;
    let text = text::decode(&bytes).into_text().map_err(|reason| bad_input(&reason))?;
    Ok(text.replace("\r\n", "\n").trim_end().to_owned())
}

impl Render for TurnReport {
    fn verdict(&self) -> Verdict {
        self.failure.clone().into()
    }

    /// Prints nothing, because the answer was streamed as it arrived.
    fn text(&self, _: &mut Page) {}
}
