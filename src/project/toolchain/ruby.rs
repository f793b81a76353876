//! Reads a Ruby package's `Gemfile` and gemspec.

use super::{
    ManifestInfo, Package,
    version::{self, Version, VersionFormat},
};
use crate::project::files::ProjectFiles;

pub(super) fn read(files: &ProjectFiles, package: &Package, text: &str) -> Option<ManifestInfo> {
    let listing = files.list(&package.dir);
    let gem = listing.keys().find_map(|name| name.strip_suffix(".gemspec"));
    let gemspec_path = gem.map(|gem| package.file(&format!("{gem}.gemspec"))).unwrap_or_default();
    let gemspec = gem.and_then(|_| files.read(&gemspec_path)).unwrap_or_default();

    let version_from_constant = || {
        let path = package.file(&format!("lib/{}/version.rb", gem?.replace('-', "/")));
        let path = if files.is_on_disk(&path) { path } else { package.file(&format!("lib/{}/version.rb", gem?)) };
        let source = files.read(&path)?;
        Some(Version::in_file(version::in_source(&source, "VERSION")?, &path, VersionFormat::Other))
    };
    let declares = |verb: &str| text.lines().any(|line| line.trim_start().split([' ', '(']).next() == Some(verb));

    Some(ManifestInfo {
        description: version::assigned_string(&gemspec, "summary").map(str::to_owned),
        version: version::in_source(&gemspec, "version")
            .map(|number| Version::in_file(number, &gemspec_path, VersionFormat::Other))
            .or_else(version_from_constant),
        has_dependencies: declares("gem") || (declares("gemspec") && gemspec.contains("_dependency")),
        is_library: gem.is_some(),
        ..ManifestInfo::default()
    })
}
