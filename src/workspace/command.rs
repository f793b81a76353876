//! Runs a command in the project: permission first, then the sandbox, as a step that can be undone.

use super::{
    sandbox::{Attempt, CommandOutput, Job, Policy, Sandbox},
    snapshot::{Recorder, Scope},
};
use crate::{
    capability::{Access, Action, Caller, Context, Grants, Mode, Page, Rights, Styled},
    error::Result,
    sys::{shell::quote, task_control::TaskControl, text::with_hidden_shown, words::shortened},
};

/// Passes the gate, and then runs the job in the sandbox as a step that can be undone. Gives whether it was sandboxed.
pub fn run(job: &Job, shown: &str, rights: &Rights, work: TaskControl, cx: &Context) -> Result<(CommandOutput, bool)> {
    let recorder = cx.state.get::<Recorder>();
    let detail = |page: &mut Page| page.block("  $ ".faint(), &with_hidden_shown(shown));
    let by_hand = |flags: &str| format!("chime shell {flags}{}", quote(shortened(shown, 500)));
    let Grants { mode, hosts, paths } = rights.grants().clone();
    let step = || {
        if cx.caller != Caller::Person {
            cx.events.step("Running", None);
        }
    };
    if mode != Mode::Yolo {
        cx.authorize_with_detail(Action::Run { is_sandboxed: true }, "run this in the sandbox", &by_hand(""), &detail)?;
        let may_write = mode != Mode::Plan;
        let writable = paths
            .into_iter()
            .filter(|grant| grant.access == Access::Write && may_write)
            .map(|grant| grant.path)
            .collect();
        let policy = Policy { bounds: &rights.path_policy, may_write_project: may_write, hosts, writable };
        let attempt = || {
            step();
            cx.state.get::<Sandbox>().run(job, &policy, cx.settings, work)
        };
        let why = match if may_write { recorder.record(Scope::Project, work, attempt) } else { attempt() }? {
            Attempt::Ran(ran) => return Ok((ran, true)),
            Attempt::NoSandbox(why) => why,
        };
        let plan = format!("run this with all your rights, as there is no sandbox ({why})");
        cx.authorize_with_detail(Action::Run { is_sandboxed: false }, &plan, &by_hand("--mode yolo "), &detail)?;
    }
    let outside = || {
        step();
        job.run_outside(&rights.path_policy, work)
    };
    recorder.record(Scope::Project, work, outside).map(|ran| (ran, false))
}
