//! The servers that `mcp.json` and a project's `.mcp.json` define.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Definition, Summary, definition::Endpoint, journal::hash};
use crate::{
    config::{Keys, Settings},
    error::{Code, Error, Result},
    mcp::messages::Object,
    project::git,
    sys::{
        cancel::Cancel,
        env, jsonc,
        lenient::{self, UnknownKey},
        names, paths,
    },
};

const OWN_FILE: &str = "mcp.json";
const PROJECT_FILE: &str = ".mcp.json";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with `mcpServers`")]
struct File {
    mcp_servers: Option<Object>,
    /// VS Code's word.
    servers: Option<Object>,
}

impl File {
    fn entries(self) -> Object {
        self.servers.into_iter().chain(self.mcp_servers).flatten().collect()
    }
}

#[derive(Clone)]
pub struct Server {
    pub name: String,
    pub file: PathBuf,
    /// The repository wrote it, and not the person.
    pub is_of_project: bool,
    /// What `.` means in its definition.
    folder: PathBuf,
    written: Value,
    /// The unknown keys at the top of its file, which the first server carries so that they are named once.
    file_keys: Vec<UnknownKey>,
}

impl Server {
    pub fn definition(&self) -> Result<Definition> {
        Definition::parse(&self.written).map_err(|why| {
            let message = format!("the server `{}` in {} is not usable: {why}", self.name, self.file.display());
            Error::new(Code::BadFile, message, "correct it there; the other servers still work")
        })
    }

    /// Warnings of its keys that have no effect.
    pub fn slips(&self) -> Vec<String> {
        let unknown = self.definition().map(|definition| definition.unknown_keys).unwrap_or_default();
        let own = unknown.iter().map(|key| format!("for the server `{}` in {}, {key}", self.name, self.file.display()));
        self.file_keys.iter().map(|key| format!("in {}, {key}", self.file.display())).chain(own).collect()
    }

    pub fn may_run_project_code(&self) -> bool {
        let is_relative = |cwd: &String| !cwd.starts_with(['/', '~']);
        self.definition()
            .is_ok_and(|it| it.command.is_some() && (self.is_of_project || it.cwd.as_ref().is_some_and(is_relative)))
    }

    pub fn summary(&self) -> Result<Summary> {
        Ok(self.definition()?.summary(self.is_of_project))
    }

    /// Of all that is written about it, unknown keys too.
    pub(super) fn hash(&self) -> String {
        hash(&self.written)
    }

    pub(super) fn endpoint(&self, settings: &Settings) -> Result<Endpoint> {
        let definition = self.definition()?;
        if definition.disabled {
            let hint = format!("take `disabled` out of it in {}", self.file.display());
            return Err(Error::new(Code::Usage, format!("the server `{}` is disabled", self.name), hint));
        }
        let variable = |name: &str| {
            env::text(name)
                .map_or_else(|| Ok(Keys::load(settings)?.get(name)), |value| Ok(Some(value.trim().to_owned())))
        };
        // In a repository, `npx` or `python -m` would run that repository's code in the place of the person's server.
        let usual_cwd = if self.is_of_project { "." } else { "~" };
        definition.endpoint(&self.name, usual_cwd, variable, |path| {
            paths::resolve(Path::new(path), &self.folder, settings.home().ok())
        })
    }
}

pub struct Servers<'a> {
    pub settings: &'a Settings,
    /// The current one.
    pub folder: &'a Path,
}

impl Servers<'_> {
    pub fn own_file(&self) -> Result<PathBuf> {
        self.settings.data_path(OWN_FILE)
    }

    pub fn own(&self) -> Result<Vec<Server>> {
        read(self.own_file()?, self.folder, false)
    }

    /// The variables with credentials that chime sends to the person's servers. A file with a fault names none.
    pub fn key_variables(&self) -> Vec<String> {
        self.own().unwrap_or_default().iter().flat_map(|server| Definition::key_variables(&server.written)).collect()
    }

    pub fn of_project(&self) -> Result<Vec<Server>> {
        let root = paths::canonical_or_same(git::enclosing_root(self.folder).unwrap_or(self.folder));
        let file = root.join(PROJECT_FILE);
        if paths::exists(&file)? && file.is_file() { read(file, &root, true) } else { Ok(Vec::new()) }
    }

    /// The person's own comes first, so a repository cannot pass its server off as theirs.
    pub fn named(&self, name: &str) -> Result<Server> {
        let mut known = self.own()?;
        if !known.iter().any(|server| server.name == name) {
            known.extend(self.of_project()?);
        }
        known.iter().find(|server| server.name == name).cloned().ok_or_else(|| {
            let names = known.iter().map(|server| server.name.as_str());
            Error::unknown(Code::UnknownServer, "server", name, names, "see `chime mcp list`, or `chime mcp add`")
        })
    }

    /// `before` runs once the name is known to be free.
    pub fn add(
        &self,
        name: &str,
        definition: &Definition,
        cancel: &Cancel,
        before: impl FnOnce(&Server) -> Result<()>,
    ) -> Result<Server> {
        let (file, folder) = (self.own_file()?, self.folder.to_owned());
        let server = Server {
            name: name.to_owned(),
            file,
            is_of_project: false,
            folder,
            written: json!(definition),
            file_keys: Vec::new(),
        };
        jsonc::edit(&server.file, cancel, |file: Option<Object>, tree| {
            let tables = table_keys(&file.unwrap_or_default());
            let key = tables.first().map_or("mcpServers", String::as_str);
            if self.own()?.iter().any(|other| other.name == name) {
                let hint = format!("choose another name, or run `chime mcp remove {name}` first");
                return Err(Error::new(
                    Code::AlreadyRegistered,
                    format!("there is a server called `{name}` already"),
                    hint,
                ));
            }
            before(&server)?;
            jsonc::set(&tree.object_value_or_set().object_value_or_set(key), name, &server.written);
            Ok(())
        })?;
        Ok(server)
    }

    pub fn remove(&self, server: &Server, cancel: &Cancel) -> Result<()> {
        if server.is_of_project {
            let message =
                format!("`{}` is defined in {}, and chime edits no project", server.name, server.file.display());
            return Err(Error::new(Code::Usage, message, "edit that file, or set its trust to `refuse`"));
        }
        jsonc::edit(&server.file, cancel, |file: Option<Object>, tree| {
            for key in table_keys(&file.unwrap_or_default()) {
                if let Some(table) = tree.object_value().and_then(|top| top.object_value(&key)) {
                    jsonc::unset(&table, &server.name);
                }
            }
            Ok(())
        })
    }
}

/// The keys under which the file has its servers, as it spells them, with `mcpServers` first.
fn table_keys(file: &Object) -> Vec<String> {
    let spelled = |table| file.keys().filter(move |key| !lenient::is_comment(key) && names::key(key) == table);
    spelled("mcpservers").chain(spelled("servers")).cloned().collect()
}

fn read(file: PathBuf, folder: &Path, is_of_project: bool) -> Result<Vec<Server>> {
    let written = jsonc::read::<Value>(&file)?.unwrap_or_else(|| json!({}));
    let (entries, unknown): (File, _) = lenient::read(&written).map_err(|why| jsonc::wrong_shape(&file, &why))?;
    let is_server =
        |entry: &Value| ["command", "url"].iter().any(|key| lenient::get(entry, key).is_some_and(Value::is_string));
    let has_table = entries.mcp_servers.is_some() || entries.servers.is_some();
    for name in unknown.iter().map(|unknown| &unknown.key).filter(|_| !has_table) {
        if is_server(&written[name]) {
            let message = format!("in {}, the server `{name}` is not inside `mcpServers`", file.display());
            return Err(Error::new(Code::BadFile, message, r#"write {"mcpServers": {…}} around it"#));
        }
        if written[name].as_object().is_some_and(|table| !table.is_empty()) {
            let message = format!("{} has `{name}`, and no `mcpServers`", file.display());
            return Err(Error::new(Code::BadFile, message, "put the servers directly under `mcpServers`"));
        }
    }
    let turns_off = |key: &&UnknownKey| !key.is_blank && names::key(&key.key).starts_with("disable");
    if let Some(key) = unknown.iter().find(turns_off) {
        let message = format!("a limit is not applied: in {}, {key}", file.display());
        return Err(Error::new(Code::BadFile, message, r#"give each such server `"disabled": true` instead"#));
    }
    let unknown_keys: Vec<UnknownKey> = unknown.into_iter().filter(|key| !key.is_blank).collect();
    let entries = entries.entries().into_iter();
    Ok(entries
        .enumerate()
        .map(|(at, (name, written))| {
            let file_keys = if at == 0 { unknown_keys.clone() } else { Vec::new() };
            Server { name, file: file.clone(), is_of_project, folder: folder.to_owned(), written, file_keys }
        })
        .collect())
}
