//! Finds projects that nothing checks or updates, for the `check-wired`, `ci` and `dependency-updates` rules.

use std::iter;

use super::{ProbeInput, Problem, ci_job};
use crate::{
    error::Result,
    fleet::{checks::Gate, fix_script::FixScript},
    project::{
        REPO_FILE,
        files::{self, ProjectFiles},
        secrets::suspect,
        toolchain::{Package, Toolchain, gate::can_fail},
    },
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
/// The folders and files that a CI service's own configuration may include or run.
const CI_INCLUDES: &[&str] =
    &[".github", ".gitea", ".forgejo", ".gitlab", ".tekton", "ci", "action.yml", "action.yaml"];
/// The files that configure a service that updates dependencies.
#[rustfmt::skip]
const UPDATER_FILES: &[&str] = &[
    ".github/dependabot.yml", ".github/dependabot.yaml", "renovate.json", "renovate.json5", ".github/renovate.json",
    ".github/renovate.json5", ".gitlab/renovate.json", ".gitlab/renovate.json5", ".renovaterc", ".renovaterc.json",
    ".renovaterc.json5", ".scala-steward.conf",
];

/// Returns whether the file at `path` may change what a CI service runs. In doubt it says yes.
pub fn is_ci_configuration(path: &str) -> bool {
    let is_ci_name = |part: &str| {
        let is_listed = CI_FILES.iter().chain(CI_INCLUDES).any(|name| name.eq_ignore_ascii_case(part));
        is_listed
            || ["jenkinsfile", "gitlab-ci", "azure-pipelines", "cloudbuild", "buildspec"]
                .iter()
                .any(|word| part.contains(word))
    };
    path.to_lowercase().split('/').any(is_ci_name)
}

/// Reports a project of a known toolchain that has no declared gate and none that can be inferred.
pub fn no_gate(input: &ProbeInput) -> Result<Vec<Problem>> {
    // Finding out that the main package has a gate is much quicker than finding every package's.
    let main_package = input.packages.get(..1).unwrap_or_default();
    let has_gate = |packages| Gate::find(input.project, input.repo_file, input.files, packages).is_some();
    if input.packages.is_empty() || has_gate(main_package) || has_gate(input.packages) {
        return Ok(Vec::new());
    }
    let advice = format!(
        "Declare a quick command that changes nothing as `check` in {REPO_FILE} or the registry. It must fail on broken \
         code, like `\"check\": [\"make\", \"lint\"]`."
    );
    Ok(vec![Problem::new("No gate for `chime check` to run", advice)])
}

/// Reports a project that has no configuration for continuous integration.
pub fn no_ci(input: &ProbeInput) -> Result<Vec<Problem>> {
    let files = input.files;
    let mut roots = iter::once(String::new()).chain(files.ancestor_dirs());
    if roots.any(|root| has_ci_config(files, &root)) {
        return Ok(Vec::new());
    }

    let describe = |advice| Problem::new("No continuous integration", advice);
    let Some(gate) =
        Gate::find(input.project, input.repo_file, files, input.packages).filter(|gate| can_fail(input, gate))
    else {
        return Ok(vec![describe("Declare a gate that fails on broken code first, and then run it on every push.")]);
    };
    if suspect::contains_secret("check.sh", &gate.command.join(" ")) {
        let advice = "Run the project's gate on every push. Its command seems to hold a secret, which belongs in the \
                      CI's own store.";
        return Ok(vec![describe(advice)]);
    }

    // GitHub would take these characters in a command for an expression of its own.
    if gate.command_line().contains("${{") {
        return Ok(vec![describe("Run the project's gate on every push.")]);
    }
    let advice =
        "Run the project's gate on every push. The fix writes a first job; set the versions that you use in it.";
    Ok(vec![describe(advice).with_fix(ci_job::script(input, &gate))])
}

fn has_ci_config(files: &ProjectFiles, root: &str) -> bool {
    let has_workflow = |dir: &str| {
        let is_tracked = files.tracked(format!("{dir}/")).is_ok_and(|mut tracked| tracked.next().is_some());
        is_tracked || files.list(dir).keys().any(|name| name.ends_with(".yml") || name.ends_with(".yaml"))
    };
    WORKFLOW_DIRS.iter().any(|dir| has_workflow(&files::join(root, dir)))
        || CI_FILES.iter().any(|name| files.has(&files::join(root, name)))
}

fn can_fail(input: &ProbeInput, gate: &Gate) -> bool {
    gate.commands().iter().any(|step| {
        let packages = step.packages(input.files, input.packages);
        let node_package = packages.iter().find(|package| package.toolchain == Toolchain::NODE);
        let no_scripts = Default::default();
        can_fail::gate_can_fail(
            &step.command,
            node_package.map_or(&no_scripts, |package| &package.info(input.files).scripts),
        )
    })
}

/// Reports a project that has dependencies and nothing that keeps them up to date.
pub fn no_dependency_updates(input: &ProbeInput) -> Result<Vec<Problem>> {
    let files = input.files;
    let mut roots = iter::once(String::new()).chain(files.ancestor_dirs());
    if roots.any(|root| UPDATER_FILES.iter().any(|name| files.has(&files::join(&root, name)))) {
        return Ok(Vec::new());
    }

    let mut lines = vec!["version: 2".to_owned(), "updates:".to_owned()];
    for package in input.packages {
        let Some(ecosystem) = &package.toolchain.row().dependabot else { continue };
        let has_own_lockfile = || package.has_tracked_lockfile_beside(files);
        let is_above = |other: &Package| other.toolchain == package.toolchain && other.relative(&package.dir).is_some();
        if !package.is_top && !has_own_lockfile() && input.packages.iter().any(is_above) {
            continue;
        }
        if package.toolchain == Toolchain::NODE && package.manifests_text(files).contains("\"renovate\": {") {
            return Ok(Vec::new());
        }
        if package.info(files).has_dependencies
            || files.read(&package.file("requirements.txt")).is_some_and(|text| !text.trim().is_empty())
        {
            let folder = String::from_utf8_lossy(&files.repo_path(&package.dir)).trim_end_matches('/').to_owned();
            lines.push(format!("  - package-ecosystem: {ecosystem}"));
            lines.push(format!("    directory: {}", ci_job::yaml_string(&format!("/{folder}"))));
            lines.push("    schedule: {interval: weekly}".to_owned());
        }
    }
    if lines.len() == 2 {
        return Ok(Vec::new());
    }

    let title = "Nothing updates the dependencies";
    if ci_job::is_on_gitlab(files) {
        return Ok(vec![Problem::new(title, "Set up Renovate, which opens a merge request for each update.")]);
    }
    let root = files.repo().map_or(files.path(), |repo| repo.root());
    let script = FixScript::at(root).then("mkdir -p .github").append(".github/dependabot.yml", &lines);
    Ok(vec![
        Problem::new(title, "Let Dependabot or Renovate propose updates. The fix sets up Dependabot.").with_fix(script),
    ])
}
