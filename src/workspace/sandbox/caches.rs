//! Private layers over the package caches. A command can fill its own, and cannot poison the person's.

use std::{
    ffi::OsString,
    fs::{self, File},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    config::Settings,
    error::{Error, Result},
    sys::{env, paths, store},
};

const KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);
const IN_USE: &str = "in-use";

/// The variable that moves each cache, and where it is in the home folder. One with no place lies in another.
const CACHES: [(&str, Option<&str>); 9] = [
    ("CARGO_HOME", Some(".cargo")),
    ("npm_config_cache", Some(".npm")),
    ("XDG_CACHE_HOME", Some(".cache")),
    ("GOPATH", Some("go")),
    ("GOMODCACHE", None),
    ("GOCACHE", None),
    ("PIP_CACHE_DIR", None),
    ("UV_CACHE_DIR", None),
    ("CARGO_TARGET_DIR", None),
];
/// What a cargo home without an overlay links to, and how deep it has folders of its own.
const CARGO_PARTS: [(&str, usize); 7] = [
    ("config", 0),
    ("config.toml", 0),
    ("registry/index", 6),
    ("registry/cache", 2),
    ("registry/src", 2),
    ("git/db", 1),
    ("git/checkouts", 2),
];

pub struct Overlay {
    pub real: PathBuf,
    pub upper: PathBuf,
    pub work: PathBuf,
}

pub struct Caches {
    pub overlays: Vec<Overlay>,
    /// Holds the caches that `variables` point to instead.
    pub moved: PathBuf,
    pub variables: Vec<(String, OsString)>,
    _in_use: File,
}

impl Caches {
    pub(super) fn only_moved(moved: PathBuf, in_use: File) -> Self {
        Self { overlays: Vec::new(), moved, variables: Vec::new(), _in_use: in_use }
    }

    /// They last from one command to the next in a project. Commands that run at once each have their own.
    pub fn prepare(root: &Path, label: &str, with_overlays: bool, settings: &Settings) -> Result<Self> {
        let all = settings.data_path("layers")?;
        store::prune_unused(&all, KEPT_FOR, |folder| !store::is_locked(&folder.join(IN_USE)));
        let (folder, in_use) = claim(&all, &(paths::key(root) + label))?;
        let mut caches = Self::only_moved(folder.join("moved"), in_use);
        let make = |path: &Path| fs::create_dir_all(path).map_err(|cause| Error::io("create", path, &cause));
        // An earlier command may have swapped the folder for a link, whose target the next one would be granted.
        if caches.moved.is_symlink() {
            store::remove(&caches.moved)?;
        }
        make(&caches.moved)?;
        for (variable, usual) in CACHES {
            let named = env::value(variable).or_else(|| env::value(&variable.to_uppercase())).map(PathBuf::from);
            let real = named.or(usual.zip(settings.home().ok()).map(|(usual, home)| home.join(usual)));
            // On a Mac those without a place are in ~/Library/Caches.
            let is_in_library = cfg!(target_os = "macos") && variable != "CARGO_TARGET_DIR";
            let Some(real) = real
                .or(is_in_library.then(|| folder.join("none")))
                .filter(|real| real.is_absolute())
                .map(|real| paths::resolve_symlinks(&real))
            else {
                continue;
            };
            if real.starts_with(root) || caches.overlays.iter().any(|overlay| real.starts_with(&overlay.real)) {
                continue;
            }
            if with_overlays && real.is_dir() && !folder.starts_with(&real) && !root.starts_with(&real) {
                let [upper, work] = ["upper", "work"].map(|part| folder.join(part).join(variable));
                make(&upper).and(make(&work))?;
                caches.overlays.push(Overlay { real, upper, work });
            } else {
                caches.move_away(variable, &real);
            }
        }
        Ok(caches)
    }

    fn move_away(&mut self, variable: &str, real: &Path) {
        let private = self.moved.join(variable);
        if variable == "CARGO_HOME" {
            for (part, depth) in CARGO_PARTS.into_iter().filter(|(part, _)| real.join(part).exists()) {
                let folders = Path::new(part).ancestors().skip(1).collect::<Vec<_>>();
                if folders
                    .iter()
                    .rev()
                    .all(|folder| own_folder(&private.join(folder).components().collect::<PathBuf>()))
                {
                    link(&real.join(part), &private.join(part), depth);
                }
            }
        }
        let downloads = real.join(if variable == "GOPATH" { "pkg/mod/cache/download" } else { "cache/download" });
        if let Some(url) =
            url::Url::from_file_path(&downloads).ok().filter(|_| variable.starts_with("GO") && downloads.is_dir())
        {
            let others = env::text("GOPROXY").unwrap_or("https://proxy.golang.org,direct".to_owned());
            self.variables.push(("GOPROXY".to_owned(), format!("{url},{}", crate::sys::redact::urls(&others)).into()));
        }
        self.variables.push((variable.to_owned(), private.into()));
    }
}

fn claim(all: &Path, project: &str) -> Result<(PathBuf, File)> {
    let mut slot = 0;
    loop {
        let lock = all.join(format!("{project}-{slot}")).join(IN_USE);
        store::create_folder_for(&lock)?;
        let file = File::create(&lock).map_err(|cause| Error::io("create", &lock, &cause))?;
        if !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Ok((paths::canonical_or_same(lock.parent().unwrap_or(all)), file));
        }
        slot += 1;
    }
}

/// An earlier command may have put a link here, to have chime write somewhere else.
fn own_folder(path: &Path) -> bool {
    fs::create_dir(path).is_ok() || path.symlink_metadata().is_ok_and(|it| it.is_dir())
}

fn link(real: &Path, private: &Path, depth: usize) {
    if depth == 0 || !real.is_dir() {
        // It fails where there is one already.
        let _ = symlink(real, private);
    } else if own_folder(private) {
        for child in real.read_dir().into_iter().flatten().flatten() {
            link(&child.path(), &private.join(child.file_name()), depth - 1);
        }
    }
}
