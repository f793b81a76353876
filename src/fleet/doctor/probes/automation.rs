//! Whether anything checks the project: `check-wired` and `ci`.

use super::ProbeInput;
use crate::{
    error::Result,
    fleet::{
        checks::Gate,
        doctor::{Finding, FindingId},
        fix_script::Script,
    },
    project::{
        REPO_FILE, files,
        secrets::suspect,
        toolchain::{Package, Toolchain, gate::verdict, node},
    },
    sys::{jsonc, paths, redact, shell, text},
};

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

impl ProbeInput<'_> {
    fn gate(&self) -> Option<Gate> {
        Gate::find(self.project, self.own, self.folder, self.packages)
    }

    fn node_package_of(&self, gate: &Gate) -> Option<&Package> {
        let mut packages = self.packages.iter().filter(|package| package.toolchain == Toolchain::Node);
        packages.find(|package| self.folder.path().join(&package.dir) == gate.dir)
    }
}

pub fn gate(subject: &ProbeInput) -> Result<Option<Finding>> {
    if subject.gate().is_some() {
        return Ok(None);
    }
    // `node --test` and its like pass where there are no tests at all.
    let has_test_files = subject.folder.tracked("")?.any(|file| files::is_test_data(&file.path.to_string()));
    let has_tests = |package: &&Package| {
        let scripts = &package.facts.scripts;
        scripts.get("test").is_some_and(|it| !node::is_placeholder_test(it) && !it.contains("--watch"))
            && has_test_files
            && verdict::script_can_fail(scripts, "test")
    };
    let tested = subject.packages.iter().filter(|package| package.dir.is_empty()).find(has_tests);
    let finding = |advice: &str| {
        let advice =
            format!("Declare a quick command that changes nothing as `check` in {REPO_FILE} or the registry. {advice}");
        Finding::new(FindingId::CheckWired, "No gate for `chime check` to run", advice)
    };
    // A gate that passes on broken code is worse than none, so there is a fix only where the project has real tests.
    let Some(tested) = tested else {
        return Ok(Some(finding(r#"It must fail on broken code, like `"check": ["make", "lint"]`."#)));
    };
    let command = vec![tested.manager(subject.folder).name, "run", "test"];
    let file = subject.folder.path().join(REPO_FILE);
    let script = match text::read(&file)? {
        None => subject.script().append(REPO_FILE, &[serde_json::json!({"check": command}).to_string()]),
        // The fix would have to repeat the file, credentials and all.
        Some(before) if redact::urls(&before) != before => {
            return Ok(Some(finding(r#"Write it like `"check": ["make", "lint"]`."#)));
        }
        // The copy keeps whatever was written there after this report.
        Some(before) => {
            let after = jsonc::with_key(&before, &file, "check", &command.into())?;
            let script = subject.script().then(format!("set -C && cat {REPO_FILE} > {REPO_FILE}.orig"));
            script.then(format!("printf '%s\\n' {} >| {REPO_FILE}", shell::join(after.lines())))
        }
    };
    Ok(Some(finding("The fix starts with the test script.").fixed_by(script)))
}

pub fn ci(subject: &ProbeInput) -> Option<Finding> {
    let folder = subject.folder;
    let has_workflow = |dir: &str| {
        let is_tracked = || folder.tracked(format!("{dir}/")).is_ok_and(|mut files| files.next().is_some());
        is_tracked() || folder.list(dir).keys().any(|name| name.ends_with(".yml") || name.ends_with(".yaml"))
    };
    let has_ci = |root: String| {
        WORKFLOW_DIRS.iter().any(|dir| has_workflow(&files::join(&root, dir)))
            || CI_FILES.iter().any(|name| folder.has(&files::join(&root, name)))
    };
    if std::iter::once(String::new()).chain(folder.outer_dirs()).any(has_ci) {
        return None;
    }
    let root = folder.repo().map_or(folder.path(), |repo| repo.root());
    let finding = |advice| Finding::new(FindingId::Ci, "No continuous integration", advice);
    let can_fail = |gate: &Gate| {
        let package = subject.node_package_of(gate);
        verdict::gate_can_fail(&gate.command, package.map_or(&Default::default(), |package| &package.facts.scripts))
    };
    let Some(gate) = subject.gate().filter(can_fail) else {
        return Some(finding("Declare a gate that fails on broken code first, and then run it on every push."));
    };
    if suspect::is_in("check.sh", &gate.command.join(" ")) {
        return Some(finding(
            "Run the project's gate on every push. Its command seems to hold a secret, which belongs in the CI's own store.",
        ));
    }
    // A JSON string is also a YAML one.
    let command = serde_json::Value::from(ci_command(subject, &gate, root)).to_string();
    let is_on_gitlab =
        folder.repo().is_some_and(|repo| repo.remotes().iter().any(|remote| remote.url.contains("gitlab")));
    let script = if is_on_gitlab {
        Script::at(root).append(".gitlab-ci.yml", &["check:", &format!("  script: {command}")])
    } else {
        let steps = format!("    steps: [{{uses: actions/checkout@v4}}, {{run: {command}}}]");
        let lines = ["on: [push, pull_request]", "jobs:", "  check:", "    runs-on: ubuntu-latest", &steps];
        Script::at(root).then("mkdir -p .github/workflows").append(".github/workflows/check.yml", &lines)
    };
    let advice = "Run the project's gate on every push. The fix writes a first job; add the tools that it needs.";
    Some(finding(advice).fixed_by(script))
}

fn ci_command(subject: &ProbeInput, gate: &Gate, root: &std::path::Path) -> String {
    let dir = gate.dir.strip_prefix(root).map(paths::text).ok().filter(|dir| !dir.is_empty());
    let install = subject.node_package_of(gate).map(|package| match package.manager(subject.folder).name {
        "npm" => "npm install".to_owned(),
        "bun" => "npm install --global bun && bun install".to_owned(),
        other => format!("corepack enable && {other} install"),
    });
    let steps = dir.map(|dir| shell::join(["cd", "--", &dir])).into_iter().chain(install).chain([gate.display()]);
    steps.collect::<Vec<_>>().join(" && ")
}
