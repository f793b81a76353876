//! `chime code`: has a model edit the project, for one task or in a conversation.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        TurnInput,
        chat::{repl, status},
        coder::{self, Coder, plans::Plans},
        delegation::{DelegationState, notifications},
        extensions,
        jobs::{JobStore, MissionId},
    },
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    commands::{
        chat::{AttachArgs, SessionArgs, ask},
        index,
    },
    error::{self, Error, Result},
    llm::route,
    sys::path_spelling,
    workspace::permissions::PermissionArgs,
};

/// Have a model edit this project, with its commands in a sandbox and an undo for each turn
///
/// With a TASK, chime runs one turn and exits. Without one, it starts a conversation, in which /help lists the slash
/// commands. While the model works, type to steer it or press Esc to stop it. Exits 5 if a call needed your consent and
/// there was no terminal.
#[derive(clap::Args)]
#[command(mut_arg("max_rounds", |arg| arg.help("The most model calls that one turn may make [default: 50]")))]
pub struct Code {
    /// The task, a custom command such as /init, or `-` to read it from stdin
    task: Vec<String>,

    /// Append stdin to the task
    #[arg(long, requires = "task")]
    stdin: bool,

    /// Stay open after the task, as a conversation
    #[arg(long, short, conflicts_with_all = ["stdin", "events"])]
    interactive: bool,

    /// Print each event as a line of JSON as it happens, and the report as the last line
    #[arg(long, requires = "task")]
    events: bool,

    /// Run the project's gate and tests after the edits, and send a failure back to the model; exit 1 if it still fails
    #[arg(long)]
    verify: bool,

    /// Record the jobs of any subagents under this mission
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    #[command(flatten)]
    attach_args: AttachArgs,

    #[command(flatten)]
    session_args: SessionArgs,

    #[command(flatten)]
    permissions: PermissionArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Report {
    Turn(coder::Report),
    Conversation(repl::Report),
}

impl Capability for Code {
    const NAME: &'static str = "code";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const USES_SCREEN: bool = true;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Start a conversation", "chime code"),
        ("Run one task, and verify it with the project's gate", "chime code 'make the parser accept tabs' --verify"),
        ("Get a plan, without editing anything", "chime code --mode plan 'add retries to the uploader'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let is_conversation = self.task.is_empty() || self.interactive;
        if is_conversation && cx.is_json {
            let (reason, hint) = if self.interactive { ("-i", "leave out -i") } else { ("no task", "give it a task") };
            return Err(Error::new(
                error::Code::Usage,
                format!("`code` with {reason} is interactive, and has no --json"),
                hint,
            ));
        }

        let images = self.attach_args.read(cx)?;
        let rights = self.permissions.rights(cx)?;
        if let Some(mission) = self.mission {
            JobStore::open(cx.settings)?.require_open(mission)?;
            cx.state.get::<DelegationState>().position().mission = Some(mission);
        }
        let verifier = self.verify.then(|| coder::Verifier::find(&rights, cx)).transpose()?;
        let start_folder = path_spelling::stored_path(cx.folder);
        let subfolder = start_folder.strip_prefix(&rights.path_policy.root).unwrap_or(Path::new(""));

        let cx = &cx.in_project(&rights);
        let mut agent = self.session_args.start_agent(cx)?;
        let is_resumed = agent.session().path().exists();
        let mut coder = Coder::open(&rights, subfolder, verifier, is_resumed, cx)?;

        index::watch::keep_fresh_during(&rights.path_policy.root, cx, || {
            let input = TurnInput { images, ..ask::read_message(&self.task, self.stdin, cx)? };
            if is_conversation {
                cx.state.get::<Plans>().state().is_conversation = true;
                return repl::run(agent, Some(coder), input, cx).map(Report::Conversation);
            }
            status::open_for_task(&agent, &input.typed, cx)?;
            agent.mention_ignored_key(cx);
            warn_of_unknown_command(&input.typed, &coder, cx);
            let report = coder.turn(&mut agent, input, cx);
            notifications::report_unfinished(agent.session().id(), cx);
            report.map(Report::Turn)
        })
    }
}

/// Warns if a task starts like a custom command that does not exist. It is still sent, because it may start with a
/// path.
fn warn_of_unknown_command(task: &str, coder: &Coder, cx: &Context) {
    let Some(word) = task.split_whitespace().next() else { return };
    let looks_like_command = word.strip_prefix('/').is_some_and(extensions::is_valid_name) && !Path::new(word).exists();
    if looks_like_command && !coder.commands.is_named_by(task) && route::parse_tier_prefix(task).is_none() {
        cx.events.warn(&format!("no custom command is called {word}, so the task is sent as it is"));
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match self {
            Self::Turn(report) => report.verdict(),
            Self::Conversation(report) => report.verdict(),
        }
    }

    fn text(&self, page: &mut Page) {
        if let Self::Turn(report) = self {
            report.text(page);
        }
    }
}
