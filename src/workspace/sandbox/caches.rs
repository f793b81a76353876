//! Gives sandboxed commands private package caches, so that they can download packages but not poison the user's.
//!
//! Where possible, a private cache is an overlay on the user's cache. Otherwise an environment variable redirects the
//! tool to a private folder.

use std::{
    ffi::OsString,
    fs::{self, File},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    time::Duration,
};

use url::Url;

use crate::{
    config::Settings,
    error::{Error, Result},
    sys::{env, paths, redact, store},
};

const RETENTION: Duration = Duration::from_secs(30 * 86_400);
const IN_USE_LOCK: &str = "in-use";

/// Each cache's environment variable, and its default path in the home folder. A cache with no path here lies by
/// default inside another cache, or inside the project.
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
/// The parts of the user's Cargo home that a redirected Cargo home links to. Each number says how many levels of that
/// part are real folders, in which Cargo can add packages beside the links.
const CARGO_PARTS: [(&str, usize); 7] = [
    ("config", 0),
    ("config.toml", 0),
    ("registry/index", 6),
    ("registry/cache", 2),
    ("registry/src", 2),
    ("git/db", 1),
    ("git/checkouts", 2),
];

/// The folders of one overlayfs mount.
pub struct Overlay {
    /// The user's cache, which is only read. It is also the mount point.
    pub lower: PathBuf,
    /// The folder that receives the command's writes.
    pub upper: PathBuf,
    /// The working folder that overlayfs requires.
    pub work: PathBuf,
}

/// The private caches of one running command.
pub struct Caches {
    pub overlays: Vec<Overlay>,
    /// The folder that holds the caches which have no overlay.
    pub redirected_folder: PathBuf,
    /// The environment variables that point tools into `redirected_folder`.
    pub variables: Vec<(String, OsString)>,
    _in_use_lock: File,
}

impl Caches {
    pub(super) fn empty(redirected_folder: PathBuf, in_use_lock: File) -> Self {
        Self { overlays: Vec::new(), redirected_folder, variables: Vec::new(), _in_use_lock: in_use_lock }
    }

    /// Locks and sets up a set of caches for the project at `root`. The caches persist from one command to the next,
    /// but commands that run at the same time get separate sets.
    pub fn prepare(root: &Path, label: &str, with_overlays: bool, settings: &Settings) -> Result<Self> {
        let layers_folder = settings.data_path("layers")?;
        store::prune_unused(&layers_folder, RETENTION, |folder| !store::is_locked(&folder.join(IN_USE_LOCK)));
        let (folder, in_use_lock) = lock_free_slot(&layers_folder, &(paths::storage_key(root) + label))?;

        let mut caches = Self::empty(folder.join("moved"), in_use_lock);
        // An earlier command may have replaced the folder with a link, whose target this command would be granted.
        if caches.redirected_folder.is_symlink() {
            store::remove(&caches.redirected_folder)?;
        }
        create_folder(&caches.redirected_folder)?;

        for (variable, default_path) in CACHES {
            let Some(user_cache) = locate_user_cache(variable, default_path, &folder, settings) else { continue };
            let is_under_overlay = caches.overlays.iter().any(|overlay| user_cache.starts_with(&overlay.lower));
            if user_cache.starts_with(root) || is_under_overlay {
                continue;
            }
            let can_overlay = with_overlays
                && user_cache.is_dir()
                && !folder.starts_with(&user_cache)
                && !root.starts_with(&user_cache);
            if can_overlay {
                let upper = folder.join("upper").join(variable);
                let work = folder.join("work").join(variable);
                create_folder(&upper)?;
                create_folder(&work)?;
                caches.overlays.push(Overlay { lower: user_cache, upper, work });
            } else {
                caches.redirect(variable, &user_cache);
            }
        }
        Ok(caches)
    }

    /// Points `variable` at a private folder. Cargo and Go can still read the packages in the user's cache.
    fn redirect(&mut self, variable: &str, user_cache: &Path) {
        let private_cache = self.redirected_folder.join(variable);
        if variable == "CARGO_HOME" {
            link_cargo_home(user_cache, &private_cache);
        }

        // Go's download cache has the layout of a module proxy, so it can be the first proxy that Go asks.
        let downloads = user_cache.join(if variable == "GOPATH" { "pkg/mod/cache/download" } else { "cache/download" });
        if variable.starts_with("GO")
            && downloads.is_dir()
            && let Ok(url) = Url::from_file_path(&downloads)
        {
            let other_proxies = env::text("GOPROXY").unwrap_or("https://proxy.golang.org,direct".to_owned());
            self.variables.push(("GOPROXY".to_owned(), format!("{url},{}", redact::urls(&other_proxies)).into()));
        }
        self.variables.push((variable.to_owned(), private_cache.into()));
    }
}

/// Returns the path of the user's own cache, with symbolic links resolved, or `None` if it needs no private copy.
fn locate_user_cache(
    variable: &str,
    default_path: Option<&str>,
    slot_folder: &Path,
    settings: &Settings,
) -> Option<PathBuf> {
    let path = if let Some(value) = env::value(variable).or_else(|| env::value(&variable.to_uppercase())) {
        PathBuf::from(value)
    } else if let Some(default_path) = default_path
        && let Ok(home) = settings.home()
    {
        home.join(default_path)
    } else if cfg!(target_os = "macos") && variable != "CARGO_TARGET_DIR" {
        // On macOS these caches are in ~/Library/Caches, which no other entry covers. A path that does not exist gets
        // them redirected.
        slot_folder.join("none")
    } else {
        return None;
    };
    path.is_absolute().then(|| paths::resolve_symlinks(&path))
}

/// Locks the first of a project's numbered cache folders that no other command is using. Returns it with its lock.
fn lock_free_slot(layers_folder: &Path, project_key: &str) -> Result<(PathBuf, File)> {
    let mut slot = 0;
    loop {
        let lock_path = layers_folder.join(format!("{project_key}-{slot}")).join(IN_USE_LOCK);
        store::create_folder_for(&lock_path)?;
        let file = File::create(&lock_path).map_err(|cause| Error::io("create", &lock_path, &cause))?;
        if !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Ok((paths::canonical_or_same(lock_path.parent().unwrap_or(layers_folder)), file));
        }
        slot += 1;
    }
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create", path, &cause))
}

/// Creates a folder if it is missing, and returns whether a real folder is there. An earlier command may have left a
/// link in its place, to make chime write somewhere else.
fn ensure_real_folder(path: &Path) -> bool {
    fs::create_dir(path).is_ok() || path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Fills a private Cargo home with links to the user's settings and packages.
fn link_cargo_home(user_home: &Path, private_home: &Path) {
    for (part, depth) in CARGO_PARTS {
        if !user_home.join(part).exists() {
            continue;
        }
        let parents: Vec<&Path> = Path::new(part).ancestors().skip(1).collect();
        let has_real_parents = parents.iter().rev().all(|parent| {
            // Collecting the components drops a final slash, with which the check would follow a link.
            let folder: PathBuf = private_home.join(parent).components().collect();
            ensure_real_folder(&folder)
        });
        if has_real_parents {
            link_tree(&user_home.join(part), &private_home.join(part), depth);
        }
    }
}

/// Mirrors `source` at `mirror`, with real folders for the first `depth` levels and symbolic links for the rest.
fn link_tree(source: &Path, mirror: &Path, depth: usize) {
    if depth == 0 || !source.is_dir() {
        // This fails harmlessly if the path already exists.
        let _ = symlink(source, mirror);
    } else if ensure_real_folder(mirror) {
        for child in source.read_dir().into_iter().flatten().flatten() {
            link_tree(&child.path(), &mirror.join(child.file_name()), depth - 1);
        }
    }
}
