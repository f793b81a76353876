//! Finds projects that nothing checks, for the `check-wired` and `ci` rules.

use std::{iter, path::Path};

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    fleet::{checks::Gate, fix_script::FixScript},
    project::{
        REPO_FILE,
        files::{self, ProjectFiles},
        secrets::suspect,
        toolchain::{Package, Toolchain, gate::can_fail, node},
    },
    sys::{jsonc, paths, redact, shell, text},
};

/// The files and folders that configure a CI service.
const CI_FILES: &[&str] = &[
    ".gitlab-ci.yml",
    ".circleci",
    ".travis.yml",
    "Jenkinsfile",
    "azure-pipelines.yml",
    ".azure-pipelines",
    ".buildkite",
    "bitbucket-pipelines.yml",
    ".drone.yml",
    ".woodpecker.yml",
    ".woodpecker.yaml",
    ".woodpecker",
    ".cirrus.yml",
    "appveyor.yml",
    ".appveyor.yml",
    ".builds",
    ".build.yml",
    "cloudbuild.yaml",
    "buildspec.yml",
    ".teamcity",
    ".semaphore",
    ".ci",
];
const WORKFLOW_DIRS: &[&str] = &[".github/workflows", ".gitea/workflows", ".forgejo/workflows"];

/// Reports a project that has no declared gate and none that can be inferred.
pub fn no_gate(input: &ProbeInput) -> Result<Vec<Problem>> {
    if find_gate(input).is_some() {
        return Ok(Vec::new());
    }
    let describe = |detail: &str| {
        let advice =
            format!("Declare a quick command that changes nothing as `check` in {REPO_FILE} or the registry. {detail}");
        Problem::new("No gate for `chime check` to run", advice)
    };

    // A gate that passes on broken code is worse than none, so there is a fix only if the project has real tests.
    let Some(package) = root_package_with_tests(input)? else {
        return Ok(vec![describe(r#"It must fail on broken code, like `"check": ["make", "lint"]`."#)]);
    };

    let command = vec![package.manager(input.files).name, "run", "test"];
    let path = input.files.path().join(REPO_FILE);
    let script = match text::read(&path)? {
        None => input.script().append(REPO_FILE, &[serde_json::json!({"check": command}).to_string()]),
        // The fix would repeat the whole file, and so print the credentials in it.
        Some(old_text) if redact::urls(&old_text) != old_text => {
            return Ok(vec![describe(r#"Write it like `"check": ["make", "lint"]`."#)]);
        }
        Some(old_text) => {
            let new_text = jsonc::with_key(&old_text, &path, "check", &command.into())?;
            // The backup preserves any edit that is made between this report and the fix.
            let back_up = format!("set -C && cat {REPO_FILE} > {REPO_FILE}.orig");
            let overwrite = format!("printf '%s\\n' {} >| {REPO_FILE}", shell::join(new_text.lines()));
            input.script().then(back_up).then(overwrite)
        }
    };
    Ok(vec![describe("The fix starts with the test script.").with_fix(script)])
}

/// Returns a package at the project's root whose `test` script ends on its own and can fail.
fn root_package_with_tests<'a>(input: &ProbeInput<'a>) -> Result<Option<&'a Package>> {
    // Runners such as `node --test` pass when there are no tests at all.
    let has_test_files = input.files.tracked("")?.any(|file| files::is_test_data(&file.path.to_string()));
    if !has_test_files {
        return Ok(None);
    }

    let has_real_test_script = |package: &Package| {
        let scripts = &package.info.scripts;
        let Some(test) = scripts.get("test") else { return false };
        !node::is_placeholder_test(test) && !test.contains("--watch") && can_fail::script_can_fail(scripts, "test")
    };
    Ok(input.packages.iter().find(|package| package.dir.is_empty() && has_real_test_script(package)))
}

/// Reports a project that has no configuration for continuous integration.
pub fn no_ci(input: &ProbeInput) -> Result<Vec<Problem>> {
    let files = input.files;
    let mut roots = iter::once(String::new()).chain(files.ancestor_dirs());
    if roots.any(|root| has_ci_config(files, &root)) {
        return Ok(Vec::new());
    }

    let describe = |advice| Problem::new("No continuous integration", advice);
    let Some(gate) = find_gate(input).filter(|gate| can_fail(input, gate)) else {
        return Ok(vec![describe("Declare a gate that fails on broken code first, and then run it on every push.")]);
    };
    if suspect::contains_secret("check.sh", &gate.command.join(" ")) {
        let advice = "Run the project's gate on every push. Its command seems to hold a secret, which belongs in the \
                      CI's own store.";
        return Ok(vec![describe(advice)]);
    }

    let advice = "Run the project's gate on every push. The fix writes a first job; add the tools that it needs.";
    Ok(vec![describe(advice).with_fix(first_job_script(input, &gate))])
}

fn has_ci_config(files: &ProjectFiles, root: &str) -> bool {
    let has_workflow = |dir: &str| {
        let is_tracked = files.tracked(format!("{dir}/")).is_ok_and(|mut tracked| tracked.next().is_some());
        is_tracked || files.list(dir).keys().any(|name| name.ends_with(".yml") || name.ends_with(".yaml"))
    };
    WORKFLOW_DIRS.iter().any(|dir| has_workflow(&files::join(root, dir)))
        || CI_FILES.iter().any(|name| files.has(&files::join(root, name)))
}

/// Returns a fix that writes a CI job for `gate`: for GitLab if a remote is there, or else for GitHub.
fn first_job_script(input: &ProbeInput, gate: &Gate) -> FixScript {
    let repo = input.files.repo();
    let root = repo.map_or(input.files.path(), |repo| repo.root());
    // A JSON string is also a valid YAML string.
    let command = serde_json::Value::from(ci_command(input, gate, root)).to_string();

    let is_on_gitlab = repo.is_some_and(|repo| repo.remotes().iter().any(|remote| remote.url.contains("gitlab")));
    if is_on_gitlab {
        return FixScript::at(root).append(".gitlab-ci.yml", &["check:", &format!("  script: {command}")]);
    }
    let steps = format!("    steps: [{{uses: actions/checkout@v4}}, {{run: {command}}}]");
    let lines = ["on: [push, pull_request]", "jobs:", "  check:", "    runs-on: ubuntu-latest", &steps];
    FixScript::at(root).then("mkdir -p .github/workflows").append(".github/workflows/check.yml", &lines)
}

/// Returns the shell command that runs `gate` from `root` in a fresh checkout.
fn ci_command(input: &ProbeInput, gate: &Gate, root: &Path) -> String {
    let mut steps = Vec::new();
    let dir = gate.dir.strip_prefix(root).map(paths::to_text).unwrap_or_default();
    if !dir.is_empty() {
        steps.push(shell::join(["cd", "--", &dir]));
    }
    if let Some(package) = node_package_of(input, gate) {
        steps.push(match package.manager(input.files).name {
            "npm" => "npm install".to_owned(),
            "bun" => "npm install --global bun && bun install".to_owned(),
            other => format!("corepack enable && {other} install"),
        });
    }
    steps.push(gate.command_line());
    steps.join(" && ")
}

fn find_gate(input: &ProbeInput) -> Option<Gate> {
    Gate::find(input.project, input.repo_file, input.files, input.packages)
}

fn can_fail(input: &ProbeInput, gate: &Gate) -> bool {
    let no_scripts = Default::default();
    let scripts = node_package_of(input, gate).map_or(&no_scripts, |package| &package.info.scripts);
    can_fail::gate_can_fail(&gate.command, scripts)
}

/// Returns the Node package in whose folder `gate` runs.
fn node_package_of<'a>(input: &ProbeInput<'a>, gate: &Gate) -> Option<&'a Package> {
    let mut node_packages = input.packages.iter().filter(|package| package.toolchain == Toolchain::Node);
    node_packages.find(|package| input.files.path().join(&package.dir) == gate.dir)
}
