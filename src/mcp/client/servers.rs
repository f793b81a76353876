//! Reads the servers that the user's `mcp.json`, their packages and a project's `.mcp.json` define, and edits the
//! user's file.

use std::{
    mem,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Definition, Summary,
    endpoint::{Endpoint, Resolver},
    hash::hash_json,
    variables,
};
use crate::{
    config::{
        Keys, Settings,
        extensions::{PACKAGE_VARIABLES, PackageRecord},
    },
    error::{Code, Error, Result},
    mcp::messages::Object,
    project::git,
    sys::{
        cancel::Cancel,
        env, jsonc,
        lenient_json::{self, UnknownKey},
        names, paths,
    },
};

const USER_FILE: &str = "mcp.json";
const PROJECT_FILE: &str = ".mcp.json";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with `mcpServers`")]
struct ServersFile {
    mcp_servers: Option<Object>,
    /// VS Code's name for the same table.
    servers: Option<Object>,
}

impl ServersFile {
    /// Merges the two tables. If both have a name, the entry in `mcpServers` wins.
    fn into_entries(self) -> Object {
        self.servers.into_iter().chain(self.mcp_servers).flatten().collect()
    }
}

/// A configured server. Its entry is parsed on demand, so that one bad entry does not affect the other servers.
#[derive(Clone)]
pub struct Server {
    pub name: String,
    /// The file that defines the server.
    pub file: PathBuf,
    /// Whether the definition comes from a repository, and not from the user.
    pub is_from_project: bool,
    /// The folder against which relative paths in the definition are resolved.
    base_folder: PathBuf,
    /// The root of the current project.
    project_folder: PathBuf,
    /// Whether the definition comes from a package, whose folder is then `base_folder`.
    is_from_package: bool,
    /// The server's entry, as it is written.
    entry: Value,
    /// The unknown keys at the top level of the file. Only the first server has them, so that they are reported once.
    unknown_file_keys: Vec<UnknownKey>,
}

impl Server {
    pub fn definition(&self) -> Result<Definition> {
        Definition::parse(&self.entry).map_err(|reason| {
            let message = format!("the server `{}` in {} is not usable: {reason}", self.name, self.file.display());
            Error::new(Code::BadFile, message, "correct it there; the other servers still work")
        })
    }

    /// Returns a warning for each key that has no effect.
    pub fn warnings(&self) -> Vec<String> {
        let file = self.file.display();
        let mut warnings: Vec<String> = self.unknown_file_keys.iter().map(|key| format!("in {file}, {key}")).collect();
        if let Ok(definition) = self.definition() {
            for key in &definition.unknown_keys {
                warnings.push(format!("for the server `{}` in {file}, {key}", self.name));
            }
        }
        warnings
    }

    /// Returns whether the server is a program that a project defines, that lies in the project, or that starts there.
    pub fn may_run_project_code(&self) -> bool {
        let Ok(definition) = self.definition() else { return false };
        let is_in_package = |path: &str| self.is_from_package && !path.starts_with(['/', '~']);
        let names_project = |text: &str| {
            variables::referenced_in(text).iter().any(|name| variables::PROJECT_FOLDER.contains(&name.as_str()))
        };
        let starts_in_project = definition
            .cwd
            .as_deref()
            .is_some_and(|cwd| names_project(cwd) || !(cwd.starts_with(['/', '~']) || is_in_package(cwd)));
        let runs_project_file = definition.command_line().take(2).any(names_project);
        definition.command.is_some() && (self.is_from_project || starts_in_project || runs_project_file)
    }

    pub fn summary(&self) -> Result<Summary> {
        Ok(self.definition()?.summary(self.is_from_project))
    }

    /// Returns the summary with the whole command line, for a server that the user is about to judge.
    pub fn unmasked_summary(&self) -> Result<Summary> {
        Ok(self.definition()?.summary(true))
    }

    /// Returns the hash of the whole entry, including unknown keys.
    pub(super) fn entry_hash(&self) -> String {
        hash_json(&self.entry)
    }

    /// Resolves the definition's variables and paths. Fails if the server is disabled.
    pub(super) fn endpoint(&self, settings: &Settings) -> Result<Endpoint> {
        let definition = self.definition()?;
        if definition.disabled {
            let hint = format!("take `disabled` out of it in {}", self.file.display());
            return Err(Error::new(Code::Usage, format!("the server `{}` is disabled", self.name), hint));
        }

        let resolver = Resolver {
            server_name: &self.name,
            // The user's server starts in the home folder. In a repository, `npx` or `python -m` could run that
            // repository's code instead of the server.
            default_cwd: if self.is_from_project || self.is_from_package { "." } else { "~" },
            read_variable: &|name| match self.built_in_variable(name, settings).or_else(|| env::text(name)) {
                Some(value) => Ok(Some(value.trim().to_owned())),
                None => Ok(Keys::load(settings)?.get(name)),
            },
            resolve_path: &|path| paths::resolve(Path::new(path), &self.base_folder, settings.home().ok()),
        };
        resolver.resolve(&definition)
    }

    fn built_in_variable(&self, name: &str, settings: &Settings) -> Option<String> {
        match name {
            "workspaceFolderBasename" => Some(paths::file_name(&self.project_folder)),
            "userHome" => settings.home().ok().map(paths::to_text),
            "pathSeparator" => Some("/".to_owned()),
            _ if variables::PROJECT_FOLDER.contains(&name) => Some(paths::to_text(&self.project_folder)),
            _ if PACKAGE_VARIABLES.contains(&name) && self.is_from_package => Some(paths::to_text(&self.base_folder)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    User,
    Package,
    Project,
}

/// The servers that are configured for one folder. Each method reads the files again.
pub struct Servers<'a> {
    pub settings: &'a Settings,
    /// The current folder.
    pub folder: &'a Path,
}

impl Servers<'_> {
    /// Returns the path of the user's `mcp.json`.
    pub fn user_file(&self) -> Result<PathBuf> {
        self.settings.data_path(USER_FILE)
    }

    /// Returns the servers of the user's file, and then those of their packages that have other names.
    pub fn user_servers(&self) -> Result<Vec<Server>> {
        let mut servers = self.read(self.user_file()?, self.folder, Origin::User)?;
        for package in PackageRecord::read(self.settings)?.packages {
            for server in self.package_servers(&package.folder(self.settings)?)? {
                if !servers.iter().any(|earlier| earlier.name == server.name) {
                    servers.push(server);
                }
            }
        }
        Ok(servers)
    }

    /// Returns the servers that the package in this folder defines.
    pub fn package_servers(&self, folder: &Path) -> Result<Vec<Server>> {
        match [USER_FILE, PROJECT_FILE].map(|name| folder.join(name)).into_iter().find(|file| file.is_file()) {
            Some(file) => self.read(file, folder, Origin::Package),
            None => Ok(Vec::new()),
        }
    }

    fn project_folder(&self) -> PathBuf {
        paths::canonical_or_same(git::enclosing_root(self.folder).unwrap_or(self.folder))
    }

    fn read(&self, file: PathBuf, base_folder: &Path, origin: Origin) -> Result<Vec<Server>> {
        let (entries, mut unknown_keys) = read_entries(&file, origin)?;
        let to_server = |(name, entry)| Server {
            name,
            file: file.clone(),
            is_from_project: origin == Origin::Project,
            base_folder: base_folder.to_owned(),
            project_folder: self.project_folder(),
            is_from_package: origin == Origin::Package,
            entry,
            unknown_file_keys: mem::take(&mut unknown_keys),
        };
        Ok(entries.into_iter().map(to_server).collect())
    }

    /// Returns the variables whose values chime sends to the user's servers as credentials. Returns none if the file
    /// cannot be read.
    pub fn credential_variables(&self) -> Vec<String> {
        let servers = self.user_servers().unwrap_or_default();
        servers.iter().flat_map(|server| Definition::credential_variables(&server.entry)).collect()
    }

    /// Returns the servers in the `.mcp.json` at the root of the current repository, or else in the current folder.
    pub fn project_servers(&self) -> Result<Vec<Server>> {
        let root = self.project_folder();
        let file = root.join(PROJECT_FILE);
        if paths::exists(&file)? && file.is_file() { self.read(file, &root, Origin::Project) } else { Ok(Vec::new()) }
    }

    /// Finds a server by name. The user's servers come first, so that a repository cannot impersonate one of them.
    pub fn find(&self, name: &str) -> Result<Server> {
        let mut servers = self.user_servers()?;
        if !servers.iter().any(|server| server.name == name) {
            servers.extend(self.project_servers()?);
        }
        servers.iter().find(|server| server.name == name).cloned().ok_or_else(|| {
            let names = servers.iter().map(|server| server.name.as_str());
            Error::unknown(Code::UnknownServer, "server", name, names, "see `chime mcp list`, or `chime mcp add`")
        })
    }

    /// Adds a server to the user's file. `before_write` runs under the file's lock, once the name is known to be free.
    pub fn add(
        &self,
        name: &str,
        definition: &Definition,
        cancel: &Cancel,
        before_write: impl FnOnce(&Server) -> Result<()>,
    ) -> Result<Server> {
        let server = Server {
            name: name.to_owned(),
            file: self.user_file()?,
            is_from_project: false,
            base_folder: self.folder.to_owned(),
            project_folder: self.project_folder(),
            is_from_package: false,
            entry: json!(definition),
            unknown_file_keys: Vec::new(),
        };
        jsonc::edit(&server.file, cancel, |content: Option<Object>, tree| {
            if self.user_servers()?.iter().any(|other| other.name == name) {
                let message = format!("there is a server called `{name}` already");
                let hint = format!("choose another name, or run `chime mcp remove {name}` first");
                return Err(Error::new(Code::AlreadyRegistered, message, hint));
            }
            before_write(&server)?;

            let keys = server_table_keys(&content.unwrap_or_default());
            let key = keys.first().map_or("mcpServers", String::as_str);
            jsonc::set(&tree.object_value_or_set().object_value_or_set(key), name, &server.entry);
            Ok(())
        })?;
        Ok(server)
    }

    /// Removes a server from the user's file. Fails for the server of a project or a package.
    pub fn remove(&self, server: &Server, cancel: &Cancel) -> Result<()> {
        if server.is_from_project {
            let message =
                format!("`{}` is defined in {}, and chime edits no project", server.name, server.file.display());
            return Err(Error::new(Code::Usage, message, "edit that file, or set its trust to `refuse`"));
        }
        if server.is_from_package {
            let message = format!("`{}` belongs to the package in {}", server.name, server.base_folder.display());
            return Err(Error::new(
                Code::Usage,
                message,
                "set its trust to `refuse`, or see `chime extensions remove`",
            ));
        }
        jsonc::edit(&server.file, cancel, |content: Option<Object>, tree| {
            for key in server_table_keys(&content.unwrap_or_default()) {
                if let Some(table) = tree.object_value().and_then(|root| root.object_value(&key)) {
                    jsonc::unset(&table, &server.name);
                }
            }
            Ok(())
        })
    }
}

/// Returns the keys under which a file has its servers, as the file spells them, with `mcpServers` first.
fn server_table_keys(content: &Object) -> Vec<String> {
    let spellings_of = |table| {
        content.keys().filter(move |key| !lenient_json::is_comment_key(key) && names::normalise_key(key) == table)
    };
    spellings_of("mcpservers").chain(spellings_of("servers")).cloned().collect()
}

/// Returns a file's entries by name, and the keys at its top level that have no effect.
fn read_entries(file: &Path, origin: Origin) -> Result<(Object, Vec<UnknownKey>)> {
    let mut content = jsonc::read::<Value>(file)?.unwrap_or_else(|| json!({}));
    // Claude Code's plugins may list their servers at the top level.
    if origin == Origin::Package && content.as_object().is_some_and(|keys| server_table_keys(keys).is_empty()) {
        content = json!({"mcpServers": content});
    }
    let (parsed, mut unknown_keys): (ServersFile, _) =
        lenient_json::from_value(&content).map_err(|reason| jsonc::wrong_shape_error(file, &reason))?;
    if parsed.mcp_servers.is_none() && parsed.servers.is_none() {
        reject_misplaced_servers(file, &content, &unknown_keys)?;
    }

    unknown_keys.retain(|key| !key.is_blank);
    if let Some(key) = unknown_keys.iter().find(|key| names::normalise_key(&key.key).starts_with("disable")) {
        let message = format!("a limit is not applied: in {}, {key}", file.display());
        return Err(Error::new(Code::BadFile, message, r#"give each such server `"disabled": true` instead"#));
    }
    Ok((parsed.into_entries(), unknown_keys))
}

/// Fails if a file with no table of servers seems to define servers at its top level, or under another key.
fn reject_misplaced_servers(file: &Path, content: &Value, unknown_keys: &[UnknownKey]) -> Result<()> {
    for UnknownKey { key, .. } in unknown_keys {
        let value = &content[key];
        let is_server =
            ["command", "url"].iter().any(|field| lenient_json::get(value, field).is_some_and(Value::is_string));
        if is_server {
            let message = format!("in {}, the server `{key}` is not inside `mcpServers`", file.display());
            return Err(Error::new(Code::BadFile, message, r#"write {"mcpServers": {…}} around it"#));
        }
        if value.as_object().is_some_and(|table| !table.is_empty()) {
            let message = format!("{} has `{key}`, and no `mcpServers`", file.display());
            return Err(Error::new(Code::BadFile, message, "put the servers directly under `mcpServers`"));
        }
    }
    Ok(())
}
