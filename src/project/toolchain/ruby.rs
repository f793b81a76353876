//! `Gemfile` and gemspecs.

use super::{
    Facts, Manager, Package,
    version::{self, Format, Version},
};
use crate::project::files::ProjectFiles;

pub(super) const MANAGERS: &[Manager] =
    &[Manager { name: "bundler", lockfiles: &["Gemfile.lock"], lock: &["bundle", "lock"] }];

pub(super) fn read(folder: &ProjectFiles, package: &Package, text: &str) -> Option<Facts> {
    let listing = folder.list(&package.dir);
    let gem = listing.keys().find_map(|name| name.strip_suffix(".gemspec"));
    let gemspec_path = gem.map(|gem| package.file(&format!("{gem}.gemspec"))).unwrap_or_default();
    let gemspec = gem.and_then(|_| folder.read(&gemspec_path)).unwrap_or_default();
    let in_constant = || {
        let path = package.file(&format!("lib/{}/version.rb", gem?.replace('-', "/")));
        let path = if folder.is_on_disk(&path) { path } else { package.file(&format!("lib/{}/version.rb", gem?)) };
        Some(Version::in_file(version::in_source(&folder.read(&path)?, "VERSION")?, &path, Format::Other))
    };
    let declares = |verb: &str| text.lines().any(|line| line.trim_start().split([' ', '(']).next() == Some(verb));
    Some(Facts {
        description: version::assigned(&gemspec, "summary").map(str::to_owned),
        version: version::in_source(&gemspec, "version")
            .map(|number| Version::in_file(number, &gemspec_path, Format::Other))
            .or_else(in_constant),
        has_dependencies: declares("gem") || (declares("gemspec") && gemspec.contains("_dependency")),
        is_library: gem.is_some(),
        ..Facts::default()
    })
}
