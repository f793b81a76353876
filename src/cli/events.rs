//! Turns events into what the terminal shows: lines on stderr, a progress bar, and the model's answer on stdout.

use super::terminal::Terminal;
use crate::{
    capability::Styled,
    error::Code,
    sys::{
        events::{Event, Events, Progress},
        words,
    },
};

const MAX_ERROR_CHARS: usize = 200;

/// Which agent an event came from. The default is the one that the user is talking to.
#[derive(Clone, Default)]
struct Origin {
    /// The names of the subagents that the event passed through, each followed by ": ".
    jobs: String,
    is_unattended: bool,
}

impl Origin {
    /// Only the agent that the user is talking to prints its answers and draws progress bars.
    fn is_foreground(&self) -> bool {
        self.jobs.is_empty() && !self.is_unattended
    }
}

impl Events for Terminal {
    fn emit(&self, event: &Event) {
        self.print_event_line(event);
        show(self, event, &Origin::default());
    }
}

fn show(terminal: &Terminal, event: &Event, origin: &Origin) {
    let jobs = &origin.jobs;
    let show_activity = |text: &str| {
        let indent = if origin.is_unattended { "  " } else { "" };
        terminal.print_diagnostic(format!("[chime] {indent}{jobs}{text}").faint());
    };

    match *event {
        Event::Subagent { job, event } => {
            show(terminal, event, &Origin { jobs: format!("{jobs}{job}: "), ..*origin });
        }
        Event::Unattended(event) => show(terminal, event, &Origin { is_unattended: true, ..origin.clone() }),

        Event::Warning(message) => terminal.print_diagnostic("warning: ".warn() + jobs + message),
        Event::Info(text) => show_activity(text),
        Event::TurnStarted { tier, model } => show_activity(&format!("tier={tier} ({model})")),
        Event::ToolStarted { summary, .. } => show_activity(summary),
        Event::ToolFinished { name, error: Some(error), .. } => {
            // An interruption and a question to the parent end a call, but neither is a failure of the tool.
            if !matches!(error.code, Code::Interrupted | Code::AwaitsReply) {
                show_activity(&format!("{name} failed: {}", words::ellipsize(&error.message, MAX_ERROR_CHARS)));
            }
        }
        Event::FileEdited { path, added, removed, .. } => show_activity(&format!("{path} +{added} -{removed}")),
        Event::Retrying { reason, wait } => {
            show_activity(&format!("{reason}; trying again in {:.1} s", wait.as_secs_f64()));
        }
        Event::ToolFinished { error: None, .. }
        | Event::Usage { .. }
        | Event::CommandOutput(_)
        | Event::CallArguments(_) => {}

        Event::Progress(progress) if origin.is_foreground() => terminal.update_progress(progress),
        Event::AnswerText(piece) if origin.is_foreground() => terminal.show_answer(piece),
        Event::Thinking(piece) if origin.is_foreground() => terminal.show_thinking(piece),
        Event::AnswerEnded if origin.is_foreground() => terminal.end_answer(),
        Event::Progress(Progress::Step { name, .. }) => {
            terminal.update_progress(Progress::Step { name: &format!("{jobs}{name}"), total_bytes: None });
        }
        Event::Progress(_) | Event::AnswerText(_) | Event::Thinking(_) | Event::AnswerEnded => {}
    }
}
