//! `chime exec`: runs one command in each project.

use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Result},
    fleet::{
        rows::{self, Row},
        selection::{JobsArg, ProjectArgs},
    },
    project::{
        Project, files,
        git::{Git, GitState},
    },
    sys::{
        clock::{self, Time, parse_duration},
        process::Process,
        shell,
        words::count,
    },
};

const DEFAULT_JOBS: usize = 8;
const MAX_OUTPUT_BYTES: usize = 16 << 20;
/// The exit codes that a shell gives if it cannot find a program, and if it cannot start one.
const NOT_FOUND: i32 = 127;
const NOT_EXECUTABLE: i32 = 126;

/// Run a command in each project, and group the output by project
///
/// The command runs in 8 projects at a time, with no input and no terminal. CHIME_PROJECT holds the project's name.
/// Exits 1 if it fails in any project.
#[derive(clap::Args)]
pub struct Exec {
    /// Run the command as a line for `sh`
    #[arg(long)]
    shell: bool,

    /// Only the projects that `chime status --attention` lists
    #[arg(long)]
    attention: bool,

    /// Kill the command and its child processes after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// List the projects without running the command
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    jobs: JobsArg,

    #[command(flatten)]
    project_args: ProjectArgs,

    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "CMD", help_heading = None::<&str>)]
    command: Vec<OsString>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    projects: Vec<Row<Execution>>,
    /// The number of chosen projects, including those that --attention left out.
    examined: usize,
    dry_run: bool,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Execution {
    /// The exit code as a shell gives it. Null after a timeout and in a dry run.
    exit_code: Option<i32>,
    timed_out: bool,
    duration_ms: u64,
    /// The output. The middle of one over 16 MiB is left out, and a note says so.
    stdout: String,
    stderr: String,
}

impl Execution {
    fn has_failed(&self) -> bool {
        self.timed_out || self.exit_code.is_some_and(|code| code != 0)
    }
}

impl Capability for Exec {
    const NAME: &'static str = "exec";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Show the changes in each project that needs attention", "chime exec --all --attention -- git status --short"),
        ("Run a shell line in one group", "chime exec --tag work --shell -- 'test -f LICENSE && echo $CHIME_PROJECT'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut selected = self.project_args.select(cx)?;
        let examined = selected.len();
        if self.attention {
            selected = needing_attention(selected, cx)?;
        }
        let projects = rows::visit(&selected, self.jobs.or(DEFAULT_JOBS), cx, |project| self.run_in(project, cx))?;
        Ok(Report { projects, examined, dry_run: self.dry_run })
    }
}

/// Returns the projects that need attention. One that cannot be read is kept with its error, so that it gets a row.
fn needing_attention(projects: Vec<Project>, cx: &Context) -> Result<Vec<Project>> {
    let now = Time::now()?;
    let git = Git::new(cx.settings, cx.cancel)?;
    let rows = rows::visit(&projects, rows::default_jobs(), cx, |project| {
        let state = project.open(&git)?.repo().map(|repo| GitState::read(repo, now)).transpose()?;
        Ok(state.is_none_or(|state| state.needs_attention()))
    })?;
    let wanted = projects.into_iter().zip(rows).filter(|(_, row)| row.data != Some(false));
    Ok(wanted.map(|(project, row)| Project { problem: row.error, ..project }).collect())
}

impl Exec {
    fn run_in(&self, project: &Project, cx: &Context) -> Result<Execution> {
        project.require_no_problem()?;
        files::require_folder(&project.path)?;
        if self.dry_run {
            return Ok(Execution::default());
        }

        let words = self.words_for(project);
        let process = Process::new(&words[0], &project.path, self.timeout.unwrap_or(Duration::MAX))
            .args(&words[1..])
            .env("CHIME_PROJECT", &project.name)
            .env("PWD", &project.path)
            .output_limit(MAX_OUTPUT_BYTES)
            .without_prompts();
        match process.run(cx.cancel) {
            Ok(output) => Ok(Execution {
                exit_code: output.exit_code(),
                timed_out: output.status.is_none(),
                duration_ms: clock::millis(output.elapsed),
                stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
                stderr: String::from_utf8_lossy(&output.stderr_tail).into_owned(),
            }),
            // A script may exist in only some of the projects, which is a failure of the command like any other.
            Err(error) if matches!(error.code, Code::MissingProgram | Code::Io) => {
                let exit_code = if error.code == Code::MissingProgram { NOT_FOUND } else { NOT_EXECUTABLE };
                let is_shell_line = self.command[0].as_bytes().contains(&b' ');
                let hint = if is_shell_line { "; add --shell to run a line" } else { "" };
                let stderr = format!("chime: {}{hint}\n", error.message);
                Ok(Execution { exit_code: Some(exit_code), stderr, ..Execution::default() })
            }
            Err(error) => Err(error),
        }
    }

    fn words_for(&self, project: &Project) -> Vec<OsString> {
        if self.shell {
            return vec!["sh".into(), "-c".into(), self.command.join(OsStr::new(" "))];
        }
        let mut words = self.command.clone();
        // Systems differ in which folder a relative program path starts from, so the path is made absolute.
        if words[0].as_bytes().contains(&b'/') {
            words[0] = project.path.join(&words[0]).into();
        }
        words
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let has_failure = rows::successful(&self.projects).any(|(_, run)| run.has_failed());
        rows::verdict(&self.projects, rows::pass_or_fail(self.examined, !has_failure))
    }

    fn text(&self, page: &mut Page) {
        let mut failed = Vec::new();
        for (row, run) in rows::successful(&self.projects) {
            let outcome = match run.exit_code {
                _ if self.dry_run => format!("would run in {}", shell::quote(&row.path)).faint(),
                Some(0) => "ok".good(),
                Some(code) => format!("exit {code}").bad(),
                None => "timed out".bad(),
            };
            page.line(row.name.strong() + "  " + outcome);
            for output in [&run.stdout, &run.stderr].into_iter().filter(|output| !output.is_empty()) {
                page.untrusted_text(output);
                page.document(if output.ends_with('\n') { "" } else { "\n" });
            }
            page.gap_if(!run.stdout.is_empty() || !run.stderr.is_empty());
            if run.has_failed() {
                failed.push(row.name.as_str());
            }
        }
        rows::show_errors(page, &self.projects);

        page.gap();
        if !failed.is_empty() {
            page.item(format!("Failed in {} of {}: ", failed.len(), self.projects.len()).bad(), &failed.join(", "));
        } else if self.projects.is_empty() && self.examined > 0 {
            page.line(format!("{}: none needs attention", count(self.examined, "project")).faint());
        }
    }
}
