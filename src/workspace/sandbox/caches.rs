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
    config::{PathPolicy, Settings},
    error::{Error, Result},
    sys::{env, paths, redact, store, text},
};

const RETENTION: Duration = Duration::from_secs(30 * 86_400);
const IN_USE_LOCK: &str = "in-use";
/// The variable for pnpm's store, from version 11 on.
const PNPM_STORE: &str = "pnpm_config_store_dir";

/// Each cache's environment variable, and its default path in the home folder. A cache with no path here lies by
/// default inside another cache, or inside the project.
const CACHES: &[(&str, Option<&str>)] = &[
    ("CARGO_HOME", Some(".cargo")),
    ("npm_config_cache", Some(".npm")),
    ("XDG_CACHE_HOME", Some(".cache")),
    ("GOPATH", Some("go")),
    ("XDG_STATE_HOME", Some(".local/state")),
    ("GRADLE_USER_HOME", Some(".gradle")),
    ("MAVEN_USER_HOME", Some(".m2")),
    ("YARN_GLOBAL_FOLDER", Some(".yarn/berry")),
    ("BUN_INSTALL_CACHE_DIR", Some(".bun/install/cache")),
    ("NUGET_PACKAGES", Some(".nuget/packages")),
    ("NUGET_HTTP_CACHE_PATH", Some(".local/share/NuGet")),
    ("DOTNET_CLI_HOME", Some(".dotnet")),
    ("PUB_CACHE", Some(".pub-cache")),
    ("HEX_HOME", Some(".hex")),
    ("BUNDLE_USER_CACHE", Some(".bundle/cache")),
    ("GEM_SPEC_CACHE", Some(".local/share/gem/specs")),
    (PNPM_STORE, Some(if cfg!(target_os = "macos") { "Library/pnpm/store" } else { ".local/share/pnpm/store" })),
    ("COMPOSER_CACHE_DIR", None),
    ("COREPACK_HOME", None),
    ("DENO_DIR", None),
    ("POETRY_CACHE_DIR", if cfg!(target_os = "macos") { Some("Library/Caches/pypoetry") } else { None }),
    ("CLANG_MODULE_CACHE_PATH", None),
    ("GOLANGCI_LINT_CACHE", None),
    ("YARN_CACHE_FOLDER", None),
    ("CCACHE_DIR", None),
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

/// The folders of one overlayfs mount. A background command sees `upper` too, but writes to memory, because two mounts
/// must not share an upper folder.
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
    /// pnpm's store, and the private folder that takes its place if it has no overlay. A project records its store's
    /// path, so with another path the user's own pnpm would refuse the project afterwards.
    pub replaced_store: Option<(PathBuf, PathBuf)>,
    /// The folder that holds the caches which have no overlay.
    pub redirected_folder: PathBuf,
    /// The environment variables that point tools into `redirected_folder`.
    pub variables: Vec<(String, OsString)>,
    /// The folder for what chime writes for a command to read. No command can write to it.
    pub settings_folder: PathBuf,
    in_use_lock: Option<File>,
}

impl Caches {
    pub(super) fn empty(folder: &Path, in_use_lock: Option<File>) -> Self {
        let (redirected_folder, settings_folder) = (folder.join("moved"), folder.join("settings"));
        Self {
            overlays: Vec::new(),
            replaced_store: None,
            redirected_folder,
            variables: Vec::new(),
            settings_folder,
            in_use_lock,
        }
    }

    /// Lets later commands use these caches too, which a background command must.
    pub fn release(&mut self) {
        self.in_use_lock = None;
    }

    /// Locks and sets up a set of caches for a project. The caches persist from one command to the next,
    /// but commands that run at the same time get separate sets.
    pub fn prepare(path_policy: &PathPolicy, label: &str, with_overlays: bool, settings: &Settings) -> Result<Self> {
        let root = path_policy.project();
        let layers_folder = settings.data_path("layers")?;
        store::prune_unused(&layers_folder, RETENTION, |folder| !store::is_locked(&folder.join(IN_USE_LOCK)));
        let (folder, in_use_lock) = lock_free_slot(&layers_folder, &(paths::storage_key(root) + label))?;

        let mut caches = Self::empty(&folder, Some(in_use_lock));
        // An earlier command may have replaced the folder with a link, whose target this command would be granted.
        if caches.redirected_folder.is_symlink() {
            store::remove(&caches.redirected_folder)?;
        }
        create_folder(&caches.redirected_folder)?;

        for &(variable, default_path) in CACHES {
            let Some(user_cache) = locate_user_cache(variable, default_path, &folder, settings) else { continue };
            let is_under_overlay = caches.overlays.iter().any(|overlay| user_cache.starts_with(&overlay.lower));
            // Yarn 2 and later read this variable too, and their cache may be committed in the project.
            let is_left_to_project = variable == "YARN_CACHE_FOLDER" && root.join(".yarnrc.yml").exists();
            if user_cache.starts_with(root) || is_under_overlay || is_left_to_project {
                continue;
            }
            let can_overlay = with_overlays
                && user_cache.is_dir()
                && !folder.starts_with(&user_cache)
                && !root.starts_with(&user_cache);
            if variable == PNPM_STORE && user_cache.is_dir() && cfg!(target_os = "linux") {
                // Unless it is told its store, pnpm makes a new one in a project that it cannot link files into.
                caches.variables.push((variable.to_owned(), user_cache.clone().into()));
                if !can_overlay {
                    create_folder(&folder.join("pnpm"))?;
                    caches.replaced_store = Some((user_cache, folder.join("pnpm")));
                    continue;
                }
            }
            if can_overlay {
                caches.add_overlay(user_cache, variable, &folder)?;
            } else {
                caches.redirect(variable, &user_cache);
            }
        }
        caches.add_older_pnpm_variable(root);

        // The filter of Git LFS writes to its store even for `git status`, and `.git` is read-only.
        match path_policy.git_folders.iter().map(|git| git.join("lfs")).rfind(|store| store.is_dir()) {
            Some(store) if with_overlays => caches.add_overlay(store, "git-lfs", &folder)?,
            Some(store) => caches.redirect_git_lfs(&store),
            None => {}
        }
        Ok(caches)
    }

    fn add_overlay(&mut self, lower: PathBuf, name: &str, slot_folder: &Path) -> Result<()> {
        let upper = slot_folder.join("upper").join(name);
        let work = slot_folder.join("work").join(name);
        create_folder(&upper)?;
        create_folder(&work)?;
        self.overlays.push(Overlay { lower, upper, work });
        Ok(())
    }

    /// Names the store to pnpm 10 and older too. npm warns of that variable, so only a project that uses pnpm gets it.
    fn add_older_pnpm_variable(&mut self, root: &Path) {
        if let Some((_, store)) = self.variables.iter().find(|(name, _)| name == PNPM_STORE)
            && ["pnpm-lock.yaml", "pnpm-workspace.yaml"].iter().any(|name| root.join(name).exists())
        {
            self.variables.push(("npm_config_store_dir".to_owned(), store.clone()));
        }
    }

    /// Gives Git LFS a private store, with a link to each of the user's objects.
    fn redirect_git_lfs(&mut self, user_store: &Path) {
        let store = self.redirected_folder.join("git-lfs");
        if ensure_real_folder(&store) {
            link_tree(&user_store.join("objects"), &store.join("objects"), 3);
        }
        let setting = [
            ("GIT_CONFIG_COUNT", "1".into()),
            ("GIT_CONFIG_KEY_0", "lfs.storage".into()),
            ("GIT_CONFIG_VALUE_0", store.into()),
        ];
        self.variables.extend(setting.map(|(name, value)| (name.to_owned(), value)));
    }

    /// Points `variable` at a private folder. Cargo, Go, Gradle and Maven can still read the packages in the user's
    /// cache.
    fn redirect(&mut self, variable: &str, user_cache: &Path) {
        let private_cache = self.redirected_folder.join(variable);
        match variable {
            "CARGO_HOME" => link_cargo_home(user_cache, &private_cache),
            "GRADLE_USER_HOME" if user_cache.join("caches/modules-2").is_dir() => {
                self.variables.push(("GRADLE_RO_DEP_CACHE".to_owned(), user_cache.join("caches").into()));
            }
            // Poetry keeps the project's venv in its cache, and would otherwise make an empty one.
            "POETRY_CACHE_DIR"
                if user_cache.join("virtualenvs").is_dir() && env::value("POETRY_VIRTUALENVS_PATH").is_none() =>
            {
                self.variables.push(("POETRY_VIRTUALENVS_PATH".to_owned(), user_cache.join("virtualenvs").into()));
            }
            // Only Maven's wrapper reads this variable, so Maven itself gets options.
            "MAVEN_USER_HOME" => {
                let (private, users) = (private_cache.join("repository"), user_cache.join("repository"));
                let own_options = env::text("MAVEN_OPTS").unwrap_or_default();
                let options = format!(
                    "{own_options} -Dmaven.repo.local={} -Dmaven.repo.local.tail={}",
                    private.display(),
                    users.display()
                );
                self.variables.push(("MAVEN_OPTS".to_owned(), options.into()));
            }
            _ => {}
        }

        // Go's download cache has the layout of a module proxy, so it can be the first proxy that Go asks.
        let downloads = user_cache.join(if variable == "GOPATH" { "pkg/mod/cache/download" } else { "cache/download" });
        if variable.starts_with("GO")
            && downloads.is_dir()
            && let Ok(url) = Url::from_file_path(&downloads)
        {
            let other_proxies =
                env::text("GOPROXY").or_else(saved_go_proxy).unwrap_or("https://proxy.golang.org,direct".to_owned());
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
    } else if variable == PNPM_STORE
        && let Some(store) = pnpm_store_from_variables()
    {
        store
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

/// Returns the proxy that `go env -w` has saved, which the variable that chime sets would otherwise override.
fn saved_go_proxy() -> Option<String> {
    let in_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    let config_folder =
        env::value("XDG_CONFIG_HOME").map(PathBuf::from).or_else(|| Some(env::home()?.join(in_home)))?;
    let settings =
        text::read(&env::value("GOENV").map_or_else(|| config_folder.join("go/env"), PathBuf::from)).ok()??;
    settings.lines().find_map(|line| line.strip_prefix("GOPROXY=")).map(str::to_owned)
}

fn pnpm_store_from_variables() -> Option<PathBuf> {
    let under = |variable: &str, path: &str| env::value(variable).map(|folder| Path::new(&folder).join(path));
    let named = env::value("npm_config_store_dir").map(PathBuf::from);
    named.or_else(|| under("PNPM_HOME", "store")).or_else(|| under("XDG_DATA_HOME", "pnpm/store"))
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
