//! Runs a gate's commands one after another, for `chime check`.

use std::time::{Duration, Instant};

use super::{Gate, GateOutcome, GateRun, dependencies};
use crate::{
    error::Result,
    project::{
        files::ProjectFiles,
        toolchain::{Package, gate::Purpose},
    },
    sys::{cancel::Cancel, clock},
};

pub struct StepRunner<'a> {
    pub files: &'a ProjectFiles<'a>,
    pub packages: &'a [Package],
    pub purpose: Purpose,
}

impl StepRunner<'_> {
    /// Runs the gate's commands in order, until one does not pass. They share the timeout.
    pub fn run(&self, gate: &Gate, timeout: Duration, cancel: &Cancel) -> Result<GateRun> {
        let Some((first, others)) = gate.steps.split_first() else { return self.run_one(gate, timeout, cancel) };
        let started = Instant::now();
        let mut last_step = first;
        let mut run = self.run_one(first, timeout, cancel)?;
        for step in others {
            if run.outcome != GateOutcome::Pass {
                break;
            }
            last_step = step;
            run = self.run_one(step, timeout.saturating_sub(started.elapsed()), cancel)?;
        }
        if run.outcome != GateOutcome::Pass {
            run.tail.push(format!("[in {}, from {}]", last_step.dir.display(), last_step.basis));
        }
        Ok(GateRun { duration_ms: clock::millis(started.elapsed()), ..run })
    }

    fn run_one(&self, step: &Gate, timeout: Duration, cancel: &Cancel) -> Result<GateRun> {
        let run = step.run(self.files, timeout, cancel);
        self.judge(
            run.map_err(|error| dependencies::explain_missing_program(error, step, self.files, self.packages))?,
            step,
        )
    }

    /// Turns a failure into an error if it says nothing about the project's code.
    pub fn judge(&self, run: GateRun, gate: &Gate) -> Result<GateRun> {
        if run.outcome != GateOutcome::Fail {
            return Ok(run);
        }
        let audit_error = || dependencies::audit_error(gate, &run).filter(|_| self.purpose == Purpose::Audit);
        match dependencies::missing_in_output(gate, &run, self.files, self.packages).or_else(audit_error) {
            Some(error) => Err(error),
            None => Ok(run),
        }
    }
}
