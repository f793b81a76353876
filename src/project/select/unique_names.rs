//! Renames selected projects that share a name, so that a report tells them apart.

use std::{collections::HashMap, path::Path};

use crate::{project::Project, sys::paths};

/// Renames each unregistered project whose name is not unique. Registered projects keep their names.
///
/// `fallback_names` has an entry for the index of each unregistered project. That name is tried first, then the last
/// two components of the project's path, then the whole path.
pub(super) fn disambiguate(projects: &mut [Project], fallback_names: &HashMap<usize, String>) {
    rename_duplicates(projects, |index, _| fallback_names.get(&index).cloned());
    for components in [2, usize::MAX] {
        rename_duplicates(projects, |index, project| {
            if !fallback_names.contains_key(&index) {
                return None;
            }
            let base = project.path.ancestors().nth(components).unwrap_or(Path::new(""));
            project.path.strip_prefix(base).ok().map(paths::to_text)
        });
    }
}

fn rename_duplicates(projects: &mut [Project], new_name: impl Fn(usize, &Project) -> Option<String>) {
    let mut name_counts: HashMap<String, usize> = HashMap::new();
    for project in projects.iter() {
        *name_counts.entry(project.name.clone()).or_default() += 1;
    }
    for (index, project) in projects.iter_mut().enumerate() {
        if name_counts[&project.name] > 1
            && let Some(name) = new_name(index, project)
        {
            project.name = name;
        }
    }
}
