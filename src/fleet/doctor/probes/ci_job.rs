//! Writes a first CI job, which sets up the project's toolchains, installs its dependencies and runs its gate.

use std::path::Path;

use super::ProbeInput;
use crate::{
    fleet::{checks::Gate, fix_script::FixScript},
    project::{
        files::ProjectFiles,
        toolchain::{Package, table::CiSetup},
    },
    sys::{paths, shell},
};

/// What it takes to run one command of a gate in a fresh checkout.
struct Job {
    setups: Vec<&'static CiSetup>,
    /// The shell lines, each of which starts at the repository's root.
    lines: Vec<String>,
}

/// Returns a fix that writes the job: for GitLab if a remote is there, or else for GitHub.
pub fn script(input: &ProbeInput, gate: &Gate) -> FixScript {
    let root = input.files.repo().map_or(input.files.path(), |repo| repo.root());
    let jobs: Vec<Job> = gate.commands().iter().map(|step| job_for(input, step, root)).collect();
    if is_on_gitlab(input.files) {
        return FixScript::at(root).append(".gitlab-ci.yml", &gitlab_lines(&jobs));
    }
    FixScript::at(root).then("mkdir -p .github/workflows").append(".github/workflows/check.yml", &github_lines(&jobs))
}

pub fn is_on_gitlab(files: &ProjectFiles) -> bool {
    files.repo().is_some_and(|repo| repo.remotes().iter().any(|remote| remote.url.contains("gitlab")))
}

/// Quotes text for YAML, of which JSON's strings are a part.
pub fn yaml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn job_for(input: &ProbeInput, step: &Gate, root: &Path) -> Job {
    let files = input.files;
    let in_folder = |dir: &Path, command: String| match dir.strip_prefix(root).map(paths::to_text).unwrap_or_default() {
        dir if dir.is_empty() => command,
        dir => format!("(cd {} && {command})", shell::quote(format!("./{dir}"))),
    };

    let mut job = Job { setups: Vec::new(), lines: Vec::new() };
    for package in step.packages(files, input.packages) {
        job.setups.extend(package.toolchain.row().ci.iter().find(|setup| setup.condition.holds_for(package, files)));
        let manager = package.manager(files);
        let install = manager.install.as_ref().filter(|_| needs_install(package, files));
        job.lines.extend(manager.prepare.as_deref().map(shell::join));
        job.lines.extend(install.map(|words| in_folder(&files.path().join(&package.dir), shell::join(words.iter()))));
    }
    job.lines.extend(step.needs.map(shell::join));
    job.lines.push(in_folder(&step.dir, step.command_line()));
    job
}

fn needs_install(package: &Package, files: &ProjectFiles) -> bool {
    package.info(files).has_dependencies || files.is_on_disk(&package.file("requirements.txt"))
}

/// Returns one workflow with one job, in which a step that several commands need comes once.
fn github_lines(jobs: &[Job]) -> Vec<String> {
    let setups = || jobs.iter().flat_map(|job| &job.setups);
    let runner = setups().find_map(|setup| setup.runner.as_deref()).unwrap_or("ubuntu-latest");
    let runs_on = format!("    runs-on: {runner}");
    let start = [
        "name: Check",
        "on: [push, pull_request]",
        "permissions: {contents: read}",
        "jobs:",
        "  check:",
        &runs_on,
        "    steps:",
        "      - uses: actions/checkout@v6",
    ];

    let mut lines: Vec<String> = start.map(str::to_owned).into();
    let runs = jobs.iter().flat_map(|job| &job.lines).map(|line| format!("run: {}", yaml_string(line)));
    for step in setups().filter_map(|setup| setup.step.clone()).chain(runs) {
        let line = format!("      - {step}");
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

/// Returns one job for each command, because a GitLab job has one image.
fn gitlab_lines(jobs: &[Job]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        lines.push(if index == 0 { "check:".to_owned() } else { format!("check-{}:", index + 1) });
        let setup = job.setups.first();
        // Some images run their tool as the entry point, which leaves no shell for the script.
        lines
            .extend(setup.map(|setup| format!("  image: {{name: {}, entrypoint: [\"\"]}}", yaml_string(&setup.image))));
        lines.push("  script:".to_owned());
        let commands = setup.and_then(|setup| setup.image_needs.as_ref()).into_iter().chain(&job.lines);
        lines.extend(commands.map(|line| format!("    - {}", yaml_string(line))));
    }
    lines
}
