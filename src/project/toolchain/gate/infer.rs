//! Chooses the fewest commands that cover all of a project's packages.

use std::collections::{HashMap, HashSet};

use super::{
    CHECK_NAMES, Purpose, Step, can_fail, package_steps,
    recipes::{self, Recipe},
    writes,
};
use crate::project::{
    files::ProjectFiles,
    toolchain::{Package, Toolchain},
};

const TEST_NAMES: &[&str] = &["test", "tests", "check"];
/// Each program that runs recipes, with the names of its file.
const RECIPE_PROGRAMS: [(&str, &[&str]); 2] =
    [("make", &["GNUmakefile", "makefile", "Makefile"]), ("just", &["justfile", "Justfile", ".justfile"])];

/// Infers the commands for `purpose`. Where there is no quick check at all, the tests serve as one.
pub fn infer(files: &ProjectFiles, packages: &[Package], purpose: Purpose) -> Vec<Step> {
    let steps = cover(files, packages, purpose);
    if !steps.is_empty() || purpose != Purpose::Check {
        return steps;
    }
    let keeps_source =
        |target: &Target| !writes::tests_rewrite_source(&target.words.iter().map(String::as_str).collect::<Vec<_>>());
    Target::find(files, Purpose::Tests).filter(keeps_source).map(|target| target.step).into_iter().collect()
}

fn cover(files: &ProjectFiles, packages: &[Package], purpose: Purpose) -> Vec<Step> {
    let has_script = |package: &Package| package_steps::script_name(files, package, purpose).is_some();
    let root_packages: Vec<&Package> = packages.iter().filter(|package| package.dir.is_empty()).collect();
    let is_root_scripted = !root_packages.is_empty() && root_packages.iter().all(|package| has_script(package));
    let target = if is_root_scripted { None } else { Target::find(files, purpose) };

    let mut steps = Vec::new();
    let mut by_dir: HashMap<&str, Vec<&Package>> = HashMap::new();
    // This holds the manifests of the packages that some step checks. Packages that are higher up come first.
    let mut checked: HashSet<&str> = HashSet::new();
    for package in packages {
        by_dir.entry(&package.dir).or_default().push(package);
        let dirs_above = package.dir_and_ancestors(files).skip(1);
        let above: Vec<&Package> = dirs_above.filter_map(|dir| by_dir.get(dir.as_str())).flatten().copied().collect();
        if is_part_of_another(package, &above) {
            continue;
        }
        let is_in_target = target.as_ref().is_some_and(|target| target.covers(package, || has_script(package)));
        let is_checked_parent =
            |parent: &&Package| parent.toolchain == package.toolchain && checked.contains(parent.manifest.as_str());
        let parents: Vec<&Package> = above.iter().copied().filter(is_checked_parent).collect();
        if is_in_target || parents.iter().any(|parent| covers(files, parent, package, purpose)) {
            checked.insert(&package.manifest);
            continue;
        }

        let own_steps = package_steps::infer(files, package, &above, purpose, !parents.is_empty());
        if !own_steps.is_empty() {
            checked.insert(&package.manifest);
        }
        steps.extend(own_steps.into_iter().map(|step| Step { toolchain: Some(package.toolchain), ..step }));
    }
    target.map(|target| target.step).into_iter().chain(steps).collect()
}

/// Returns whether a package above this one builds it, as Flutter builds the Gradle project in `android`.
fn is_part_of_another(package: &Package, above: &[&Package]) -> bool {
    above.iter().any(|parent| {
        let Some(relative) = parent.relative(&package.dir) else { return false };
        let first_folder = relative.split('/').next().unwrap_or(relative);
        let is_foreign = parent.toolchain != package.toolchain;
        parent.toolchain.row().part_folders.iter().any(|folder| folder == first_folder)
            || (is_foreign && package.toolchain.row().is_built_by_parent)
    })
}

/// Returns whether the command of `parent` also checks `package`, which is below it and has the same toolchain.
fn covers(files: &ProjectFiles, parent: &Package, package: &Package, purpose: Purpose) -> bool {
    if purpose == Purpose::Audit && !package.manager(files).lockfiles.is_empty() {
        return package.lockfiles(files).iter().all(|(_, path)| package.relative(path).is_none());
    }
    let row = parent.toolchain.row();
    (row.covers_nested.contains(&purpose) && !package.manifests_match(files, row.standalone.as_ref()))
        || parent.info(files).members.contains(&package.dir)
        || (parent.toolchain == Toolchain::NODE && package_steps::script_runs_in_members(files, parent, purpose))
}

/// A target of the Makefile or justfile at the project's root.
struct Target {
    step: Step,
    /// The words of its commands and of its prerequisites' commands.
    words: HashSet<String>,
}

impl Target {
    fn find(files: &ProjectFiles, purpose: Purpose) -> Option<Self> {
        let names = match purpose {
            Purpose::Check => CHECK_NAMES,
            Purpose::Tests => TEST_NAMES,
            Purpose::Audit => return None,
        };
        RECIPE_PROGRAMS.iter().find_map(|(program, file_names)| {
            let file = file_names.iter().find(|name| files.is_on_disk(name))?;
            let recipes = recipes::parse(&files.read(file)?);
            let suits_purpose = |name: &str| match purpose {
                Purpose::Check => writes::recipe_only_reads(&recipes, name),
                // In an Autotools project, `check` runs the tests.
                _ if name == "check" => words_of(&recipes, name).iter().any(|word| word.contains("test")),
                _ => recipes.contains_key(name),
            };
            let name = names.iter().find(|name| suits_purpose(name) && can_fail::recipe_can_fail(&recipes, name))?;
            let step = Step::new(&[program, name], "", format!("the `{name}` target of {file}"));
            Some(Self { step, words: words_of(&recipes, name) })
        })
    }

    /// Returns whether the target checks `package`. It stands for the packages at the root that have no script of their
    /// own, and for those whose folder it names.
    fn covers(&self, package: &Package, has_script: impl Fn() -> bool) -> bool {
        if package.dir.is_empty() {
            return !has_script();
        }
        self.words.contains(&package.dir)
    }
}

fn words_of(recipes: &HashMap<String, Recipe>, name: &str) -> HashSet<String> {
    let mut words = HashSet::new();
    let mut seen = HashSet::from([name]);
    let mut pending = vec![name];
    while let Some(name) = pending.pop() {
        let Some(recipe) = recipes.get(name) else { continue };
        let line_words = recipe.lines.iter().flat_map(|line| line.split([' ', '\t', ';', '=', '"', '\'', '(', ')']));
        words.extend(line_words.map(|word| word.trim_start_matches("./").trim_end_matches(['/', '.']).to_owned()));
        pending.extend(recipe.prerequisites.iter().map(String::as_str).filter(|name| seen.insert(name)));
    }
    words
}
