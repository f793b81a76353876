//! The one place where code can run before and after every command, whoever called it.

use std::path::Path;

use clap::ArgMatches;

use super::{Caller, Effect, Outcome};
use crate::error::Result;

/// A call that is about to run, or has just run.
#[expect(dead_code, reason = "chime has no hook of its own to read these fields")]
pub struct CallInfo<'a> {
    /// The command's name, such as `file write`.
    pub name: &'static str,
    pub effect: Effect,
    pub arguments: &'a ArgMatches,
    pub caller: Caller,
    /// The folder that relative paths in the arguments start from.
    pub folder: &'a Path,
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
    use crate::error::{Code, Error};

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
            self.0.lock().push((call.name, outcome.exit_code()));
        }
    }

    #[test]
    fn a_hook_sees_each_outcome_and_its_refusal_stops_the_call() {
        let hook = RefuseModels::default();
        let arguments = ArgMatches::default();
        let call_by = |caller| CallInfo {
            name: "example",
            effect: Effect::Read,
            arguments: &arguments,
            caller,
            folder: Path::new("/"),
        };

        let failure = || Error::new(Code::Usage, "it ran", "nothing").into();
        assert_eq!(run_with_hooks(&[&hook], &call_by(Caller::User), failure).exit_code(), 2);
        assert_eq!(run_with_hooks(&[&hook], &call_by(Caller::Model), || panic!("a refused call ran")).exit_code(), 5);
        assert_eq!(*hook.0.lock(), [("example", 2)]);
    }
}
