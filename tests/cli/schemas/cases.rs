//! Runs commands with `--json`, checks their exit codes, and keeps their reports for validation.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde::Serialize;
use serde_json::Value;

use crate::world::{ChildGuard, Run, World};

/// One report that a capability printed.
#[derive(Serialize)]
pub struct Case {
    pub capability: &'static str,
    pub arguments: String,
    pub report: Value,
}

impl Case {
    /// Returns whether the command printed its own report, and not only `ok` and `error`.
    pub fn has_full_report(&self) -> bool {
        self.report.as_object().unwrap().keys().any(|key| key != "ok" && key != "error")
    }
}

/// The cases that ran in one test environment. Each case sees what the earlier ones changed.
pub struct Cases<'a> {
    world: &'a World,
    cases: Vec<Case>,
    failures: Vec<String>,
}

impl<'a> Cases<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, cases: Vec::new(), failures: Vec::new() }
    }

    /// Runs a capability, which must exit with `code`, and returns its report. The shell reads `arguments`.
    pub fn run(&mut self, capability: &'static str, arguments: &str, code: i32) -> Value {
        self.run_with_env("", capability, arguments, code)
    }

    /// Runs a capability as `run` does, after variable assignments such as `NAME=value`.
    pub fn run_with_env(&mut self, variables: &str, capability: &'static str, arguments: &str, code: i32) -> Value {
        let run = self.world.shell(&format!("{variables} chime --json {capability} {arguments}"));
        let report = checked_report(&run, code).unwrap_or_else(|| {
            self.failures.push(format!("`chime {capability} {arguments}` should exit {code}: {}", run.snapshot()));
            Value::Null
        });
        self.add(capability, arguments, report.clone());
        report
    }

    /// Starts a capability that runs until it is stopped, keeps its first report, and interrupts it.
    pub fn run_until_first_report(&mut self, capability: &'static str, arguments: &str, code: i32) {
        let mut command = self.world.command("sh");
        command.args(["-c", &format!("exec chime --json {capability} {arguments}")]);
        let mut process = ChildGuard(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let first_line = lines.next().unwrap().unwrap();

        self.world.run_script(".", &format!("kill -INT {}", process.0.id()));
        let status = process.0.wait().unwrap();
        if status.code() != Some(code) {
            self.failures.push(format!("`chime {capability} {arguments}` should exit {code}: {status}"));
        }
        self.add(capability, arguments, serde_json::from_str(&first_line).unwrap());
    }

    /// Keeps a report that did not come from stdout, such as the result of a model's tool call.
    pub fn add(&mut self, capability: &'static str, arguments: &str, report: Value) {
        self.cases.push(Case { capability, arguments: arguments.to_owned(), report });
    }

    /// Returns the cases, or fails with every case that had the wrong exit code.
    #[track_caller]
    pub fn finish(self) -> Vec<Case> {
        assert!(self.failures.is_empty(), "{}", self.failures.join("\n"));
        self.cases
    }
}

/// Returns the report if the command exited with `code`, and the report's `ok` and `error` agree with that.
fn checked_report(run: &Run, code: i32) -> Option<Value> {
    let report: Value = serde_json::from_str(&run.stdout).ok()?;
    // A schema and a sealed ledger entry have no `ok`.
    let is_ok = report["ok"].as_bool().unwrap_or(true);
    let is_expected = run.code == code && is_ok == (code == 0) && report["error"].is_object() == (code >= 2);
    is_expected.then_some(report)
}
