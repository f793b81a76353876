//! Says which paths a coding agent may see and change. The file tools and the sandbox both follow this one policy.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::{Settings, extensions};
use crate::{
    error::Result,
    sys::{env, names, path_spelling},
};

/// The hidden paths in the home folder. A shell's start-up files and history are listed because users export keys
/// there.
#[rustfmt::skip]
const HIDDEN_IN_HOME: &[&str] = &[
    ".chime", ".ssh", ".gnupg", ".netrc", ".git-credentials", ".env", ".pgpass", ".my.cnf", ".vault-token",
    ".password-store", ".local/share/keyrings",
    ".aws", ".azure", ".oci", ".kube", ".boto", ".s3cfg", ".terraform.d", ".terraformrc", ".docker", ".colima",
    ".lima", ".orbstack", ".rd",
    ".npmrc", ".yarnrc.yml", ".pypirc", ".gem/credentials", ".m2/settings.xml", ".gradle/gradle.properties",
    ".composer/auth.json",
    ".cargo/credentials", ".cargo/credentials.toml", ".cache/huggingface/token", ".cache/huggingface/stored_tokens",
    ".huggingface",
    ".claude", ".claude.json", ".codex", ".gemini", ".cursor", ".mozilla", ".thunderbird",
    ".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".bash_history", ".zsh_history",
    ".local/share/fish", ".python_history",
    "Library/Keychains", "Library/Cookies", "Library/Safari",
    "Library/Mail", "Library/Messages", "Library/Group Containers", "Library/Preferences/pnpm/rc",
    "Library/Preferences/.wrangler",
];
/// The hidden paths in each configuration folder: `~/.config`, `$XDG_CONFIG_HOME` and `~/Library/Application Support`.
#[rustfmt::skip]
const HIDDEN_IN_CONFIG: &[&str] = &[
    "gcloud", "gh", "hub", "glab-cli", "git/credentials", "op", "sops", "age", "rclone", "doctl", "containers",
    "colima", "github-copilot", "anthropic", "fish",
    "pypoetry/auth.toml", "google-chrome", "chromium",
    "Google/Chrome", "Firefox", "BraveSoftware", "Microsoft Edge", "microsoft-edge", "Arc", "Vivaldi",
    "com.vercel.cli", "Bitwarden CLI", "pip/pip.conf", "Chromium",
];
/// The variables whose value is the path of a file or folder of credentials.
#[rustfmt::skip]
const HIDDEN_BY_VARIABLE: &[&str] = &[
    "GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG", "AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "KUBECONFIG", "DOCKER_CONFIG", "DOCKER_CERT_PATH", "GNUPGHOME", "GH_CONFIG_DIR", "NETRC", "COLIMA_HOME",
    "LIMA_HOME", "NPM_CONFIG_USERCONFIG",
];
const HIDDEN_ELSEWHERE: [&str; 4] = ["/etc/shadow", "/etc/ssh", "/etc/ssl/private", "/var/run/docker.sock"];

/// How freely a coding agent may use a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PathAccess {
    /// The path is in the project, or the user has granted it.
    Open,
    /// The path is in the project, but it controls what runs or holds secrets, so an edit needs consent.
    Guarded,
    /// The path is outside the project, so even reading it needs consent.
    Outside,
    /// The path holds credentials or chime's own files, so a model may not even ask for it.
    Hidden,
}

/// The paths that define one agent's limits. None of them contains a symbolic link.
#[derive(Clone)]
pub struct PathPolicy {
    pub root: PathBuf,
    /// The repository's git folders, which may lie outside the root.
    pub git_folders: Vec<PathBuf>,
    /// The paths in the project that extensions are read from through a link. They are guarded like `.chime`.
    pub linked_extensions: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// `hidden` in folded case, because a path that does not exist yet has no spelling on disk to compare with.
    pub hidden_folded: Vec<String>,
    /// Set if the root is a private copy of a project.
    pub shared_folders: Option<SharedFolders>,
}

/// The folders that a private copy uses from the original project, such as its installed dependencies.
#[derive(Clone)]
pub struct SharedFolders {
    /// The original project's folder.
    pub project: PathBuf,
    /// Paths relative to the root. Sandboxed commands see the original's folders there, read-only.
    pub folders: Vec<PathBuf>,
}

/// Returns whether no sandboxed command may change a file of this name. Case is ignored, as on a Mac's disk.
pub fn is_read_only_name(name: &OsStr) -> bool {
    if !name.as_encoded_bytes().starts_with(b".") {
        return false;
    }
    let name = names::fold_case(name);
    [".git", ".mcp.json", ".agents", ".claude"].contains(&name.as_str()) || name.starts_with(".chime")
}

impl PathPolicy {
    pub fn new(root: PathBuf, git_folders: Vec<PathBuf>, settings: &Settings) -> Result<Self> {
        let home = settings.home()?;
        let configs = [
            Some(home.join(".config")),
            Some(home.join("Library/Application Support")),
            env::value("XDG_CONFIG_HOME").map(PathBuf::from),
        ];
        let in_config =
            configs.iter().flatten().flat_map(|folder| HIDDEN_IN_CONFIG.iter().map(|name| folder.join(name)));
        let named = HIDDEN_BY_VARIABLE
            .iter()
            .copied()
            .filter_map(env::value)
            .flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
        let cargo = env::value("CARGO_HOME")
            .map(|home| ["credentials", "credentials.toml"].map(|name| Path::new(&home).join(name)));
        // The files that hold keys or decide what runs are listed by themselves, because they may be links into a
        // dotfiles repository.
        let own_folder = settings.data_path("")?;
        let own = ["", "env", "mcp.json", "hooks.json", "trusted-hooks.json", extensions::RECORD_FILE]
            .map(|name| own_folder.join(name));
        let all = HIDDEN_IN_HOME
            .iter()
            .map(|name| home.join(name))
            .chain(in_config)
            .chain(named)
            .chain(cargo.into_iter().flatten());
        let all = all.chain(own).chain(HIDDEN_ELSEWHERE.map(PathBuf::from));
        let is_usable = |path: &PathBuf| path.is_absolute() && !home.starts_with(path) && !path.starts_with("/dev");
        let mut hidden: Vec<PathBuf> =
            all.filter(is_usable).map(|path| path_spelling::stored_path(&path)).filter(is_usable).collect();
        hidden.sort();
        hidden.dedup_by(|inner, outer| inner.starts_with(&*outer) && !inner.starts_with(&root));
        let hidden_folded = hidden.iter().map(names::fold_case).collect();
        let linked_extensions = extensions::linked_into(&root, settings)?;
        Ok(Self { root, git_folders, linked_extensions, hidden, hidden_folded, shared_folders: None })
    }

    /// Returns the user's own project folder, even if the agent works in a copy.
    pub fn project(&self) -> &Path {
        self.shared_folders.as_ref().map_or(&self.root, |shared| &shared.project)
    }

    /// Returns the paths that no command may change, besides those with a read-only name.
    pub fn read_only_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.git_folders.iter().chain(&self.linked_extensions)
    }

    pub fn access(&self, path: &Path) -> PathAccess {
        let inner = path.strip_prefix(&self.root);
        let folded = names::fold_case(path);
        let folded_root = names::fold_case(&self.root);
        let is_under =
            |path: &str, top: &str| path.strip_prefix(top).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        // A project may itself lie in a hidden folder, and that folder then does not hide the project's files.
        let hides = |hidden: &String| is_under(&folded, hidden) && !(inner.is_ok() && is_under(&folded_root, hidden));
        let is_guarded = |name: &OsStr| is_read_only_name(name) || names::fold_case(name).starts_with(".env");
        match inner {
            _ if self.hidden_folded.iter().any(hides) || path.starts_with("/proc") => PathAccess::Hidden,
            Err(_) => PathAccess::Outside,
            Ok(inner)
                if inner.iter().any(is_guarded) || self.read_only_folders().any(|folder| path.starts_with(folder)) =>
            {
                PathAccess::Guarded
            }
            Ok(_) => PathAccess::Open,
        }
    }
}
