//! The one place where code can run before and after every command, whoever called it.

use super::{Caller, CommandSpec, Outcome};
use crate::error::Result;

/// A call that is about to run, or has just run.
#[cfg_attr(not(test), expect(dead_code, reason = "chime has no hook of its own to read these fields"))]
pub struct CallInfo<'a> {
    pub command: &'a CommandSpec,
    pub caller: Caller,
}

/// Code that runs around each call. A hook may refuse a call but cannot grant one, so `permission::decide` is the
/// only source of permission.
pub trait Hook: Sync {
    /// Returns an error to refuse the call. The error becomes the call's outcome.
    fn before_call(&self, call: &CallInfo) -> Result<()>;

    /// Observes the outcome of a call that no hook refused.
    fn after_call(&self, call: &CallInfo, outcome: &Outcome);
}

/// Calls `run` between the hooks, unless one of them refuses.
pub(super) fn run_with_hooks(hooks: &[&dyn Hook], call: &CallInfo, run: impl FnOnce() -> Outcome) -> Outcome {
    for hook in hooks {
        if let Err(refusal) = hook.before_call(call) {
            return refusal.into();
        }
    }
    let outcome = run();
    for hook in hooks {
        hook.after_call(call, &outcome);
    }
    outcome
}

#[cfg(test)]
mod tests {
    use parking_lot::Mutex;

    use super::*;
    use crate::{
        capability::{Capability, Category, Context, Effect, Page, Render, ToolPolicy},
        error::{Code, Error},
    };

    #[derive(clap::Args, serde::Serialize, schemars::JsonSchema)]
    struct Example {}

    impl Render for Example {
        fn text(&self, _: &mut Page) {}
    }

    impl Capability for Example {
        const NAME: &'static str = "example";
        const EFFECT: Effect = Effect::Read;
        const TOOL: ToolPolicy = ToolPolicy::on_demand();
        const EXAMPLES: &'static [(&'static str, &'static str)] = &[];
        type Report = Self;

        fn run(self, _: &Context) -> Result<Self> {
            Ok(self)
        }
    }

    /// Refuses a model's calls, and logs the outcomes that it sees.
    #[derive(Default)]
    struct RefuseModels(Mutex<Vec<(&'static str, u8)>>);

    impl Hook for RefuseModels {
        fn before_call(&self, call: &CallInfo) -> Result<()> {
            if call.caller == Caller::Model {
                return Err(Error::new(Code::NeedsConsent, "refused", "ask the user"));
            }
            Ok(())
        }

        fn after_call(&self, call: &CallInfo, outcome: &Outcome) {
            self.0.lock().push((call.command.name, outcome.exit_code()));
        }
    }

    #[test]
    fn a_hook_sees_each_outcome_and_its_refusal_stops_the_call() {
        let hook = RefuseModels::default();
        let command = &CommandSpec::of::<Example>(Category::Setup);

        let by_user = CallInfo { command, caller: Caller::User };
        assert_eq!(run_with_hooks(&[&hook], &by_user, || Outcome::of(Ok(Example {}))).exit_code(), 0);

        let by_model = CallInfo { command, caller: Caller::Model };
        assert_eq!(run_with_hooks(&[&hook], &by_model, || panic!("a refused call ran")).exit_code(), 5);

        assert_eq!(*hook.0.lock(), [("example", 0)]);
    }
}
