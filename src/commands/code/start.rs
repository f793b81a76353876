//! `chime code`: has a model edit the project, for one task or in a conversation.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        TurnInput,
        chat::repl,
        coder::{self, Coder, plans::Plans},
        delegation::{DelegationState, notifications},
        jobs::{JobStore, MissionId},
    },
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    commands::{
        chat::{AttachArgs, SessionArgs, ask},
        index,
    },
    error::{self, Error, Result},
    sys::paths,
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
    /// The task, or `-` to read it from stdin
    task: Vec<String>,

    /// Append stdin to the task
    #[arg(long, requires = "task")]
    stdin: bool,

    /// Run the project's gate after the edits, and send a failure back to the model; exit 1 if it still fails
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
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Start a conversation", "chime code"),
        ("Run one task, and verify it with the project's gate", "chime code 'make the parser accept tabs' --verify"),
        ("Get a plan, without editing anything", "chime code --mode plan 'add retries to the uploader'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if self.task.is_empty() && cx.is_json {
            return Err(Error::new(
                error::Code::Usage,
                "`code` with no task is interactive, and has no --json",
                "give it a task",
            ));
        }

        let images = self.attach_args.read(cx)?;
        let rights = self.permissions.rights(cx)?;
        if let Some(mission) = self.mission {
            JobStore::open(cx.settings)?.require_open(mission)?;
            cx.state.get::<DelegationState>().position().mission = Some(mission);
        }
        let gate = self.verify.then(|| coder::find_gate(&rights, cx)).transpose()?;
        let start_subfolder = paths::canonical_or_same(cx.folder)
            .strip_prefix(&rights.path_policy.root)
            .map(paths::to_text)
            .unwrap_or_default();

        let cx = &cx.in_project(&rights);
        let mut agent = self.session_args.start_agent(cx)?;
        let is_resumed = agent.session().path().exists();
        let mut coder = Coder::open(&rights, gate, is_resumed, cx)?;
        if !start_subfolder.is_empty() {
            coder.notifications.push(format!("The person started you in {start_subfolder}/."));
        }

        index::watch::keep_fresh_during(&rights.path_policy.root, cx, || {
            if self.task.is_empty() {
                cx.state.get::<Plans>().state().is_conversation = true;
                return repl::run(agent, Some(coder), images, cx).map(Report::Conversation);
            }
            agent.mention_ignored_key(cx);
            let input = TurnInput { images, ..ask::read_message(&self.task, self.stdin, cx)? };
            let report = coder.turn(&mut agent, input, cx);
            notifications::report_unfinished(agent.session().id(), cx);
            report.map(Report::Turn)
        })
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
