//! Reads a Python package's `pyproject.toml`, `setup.py`, `Pipfile` or `requirements.txt`.

use toml::Table;

use super::{
    ManifestInfo, Package, toml_at, toml_has_any, toml_text,
    version::{self, Version, VersionFormat},
};
use crate::project::files::{self, ProjectFiles};

/// The files and folders that pin dependencies without a package manager's lockfile.
const OTHER_PIN_FILES: &[&str] =
    &["requirements.txt", "requirements", "requirements.lock", "pylock.toml", "pixi.lock", "conda-lock.yml"];
/// The keys that list dependencies in `pyproject.toml` or a `Pipfile`.
const DEPENDENCY_KEYS: &[&str] = &[
    "project.dependencies",
    "project.optional-dependencies",
    "dependency-groups",
    "tool.poetry.group",
    "packages",
    "dev-packages",
];

pub(super) fn read(files: &ProjectFiles, package: &Package, text: &str) -> Option<ManifestInfo> {
    let facts = match files::split(&package.manifest).1 {
        "requirements.txt" | "manage.py" => ManifestInfo::default(),
        "setup.py" => read_setup_py(&package.manifest, text),
        "Pipfile" => ManifestInfo {
            has_dependencies: toml_has_any(&text.parse().ok()?, DEPENDENCY_KEYS),
            manager: Some("pipenv".to_owned()),
            ..ManifestInfo::default()
        },
        _ => read_pyproject(files, package, &text.parse().ok()?),
    };
    Some(ManifestInfo {
        wants_no_lockfile: OTHER_PIN_FILES.iter().any(|name| files.is_on_disk(&package.file(name))),
        ..facts
    })
}

fn read_setup_py(path: &str, text: &str) -> ManifestInfo {
    ManifestInfo {
        description: version::assigned_string(text, "description").map(str::to_owned),
        version: version::in_source(text, "version").map(|number| Version::in_file(number, path, VersionFormat::Other)),
        has_dependencies: text.contains("install_requires"),
        is_library: true,
        ..ManifestInfo::default()
    }
}

fn read_pyproject(files: &ProjectFiles, package: &Package, manifest: &Table) -> ManifestInfo {
    let project_or_poetry = |key: &str| {
        toml_text(manifest, &format!("project.{key}")).or(toml_text(manifest, &format!("tool.poetry.{key}")))
    };
    let is_off = |key| toml_at(manifest, key).and_then(toml::Value::as_bool) == Some(false);
    let classifiers = toml_at(manifest, "project.classifiers").and_then(toml::Value::as_array).into_iter().flatten();
    let is_private = classifiers.filter_map(toml::Value::as_str).any(|classifier| classifier.starts_with("Private ::"))
        || is_off("tool.poetry.package-mode")
        || is_off("tool.uv.package");
    let poetry_dependencies = toml_at(manifest, "tool.poetry.dependencies").and_then(toml::Value::as_table);
    let setup = || files.read(&package.file("setup.py")).map(|text| read_setup_py(&package.file("setup.py"), &text));

    ManifestInfo {
        description: project_or_poetry("description").map(str::to_owned),
        version: project_or_poetry("version")
            .map(|number| Version::in_file(number, &package.manifest, VersionFormat::Other))
            .or_else(|| dynamic_version(files, package, manifest))
            .or_else(|| setup()?.version),
        has_dependencies: toml_has_any(manifest, DEPENDENCY_KEYS)
            || poetry_dependencies.is_some_and(|dependencies| dependencies.keys().any(|name| name != "python")),
        is_library: !is_private
            && (manifest.contains_key("build-system") || files.is_on_disk(&package.file("setup.py"))),
        manager: [("tool.poetry", "poetry"), ("tool.uv", "uv"), ("tool.pdm.dev-dependencies", "pdm")]
            .into_iter()
            .find_map(|(key, manager)| toml_at(manifest, key).map(|_| manager.to_owned())),
        ..ManifestInfo::default()
    }
}

/// Reads `__version__` or `VERSION` from the file that the build backend names, or else from the package's usual files.
fn dynamic_version(files: &ProjectFiles, package: &Package, manifest: &Table) -> Option<Version> {
    let configured_paths =
        ["tool.hatch.version.path", "tool.pdm.version.path"].iter().filter_map(|key| toml_text(manifest, key));
    let attribute = toml_text(manifest, "tool.setuptools.dynamic.version.attr").and_then(|attr| attr.rsplit_once('.'));
    let project = toml_text(manifest, "project.name").map(|name| name.replace('-', "_").to_lowercase());
    let modules = attribute.map(|(module, _)| module.replace('.', "/")).into_iter().chain(project);
    let usual_paths = modules.flat_map(|module| {
        let endings = [".py", "/__init__.py", "/__version__.py", "/_version.py", "/version.py", "/__about__.py"];
        endings.map(|ending| [format!("src/{module}{ending}"), format!("{module}{ending}")]).concat()
    });
    configured_paths.map(str::to_owned).chain(usual_paths).find_map(|path| {
        let path = package.file(&path);
        let text = files.read(&path)?;
        let number = version::in_source(&text, "__version__").or_else(|| version::in_source(&text, "VERSION"))?;
        Some(Version::in_file(number, &path, VersionFormat::Other))
    })
}
