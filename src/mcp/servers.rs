//! The servers that `mcp.json` and a project's `.mcp.json` define.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Definition, Summary, definition::Endpoint, journal::hash, wire::Object};
use crate::{
    config::{Keys, Settings},
    error::{Code, Error, Result},
    git,
    sys::{cancel::Cancel, env, jsonc, paths},
};

const OWN_FILE: &str = "mcp.json";
const PROJECT_FILE: &str = ".mcp.json";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with `mcpServers`")]
struct File {
    mcp_servers: Option<Object>,
    /// VS Code's word.
    servers: Option<Object>,
    #[serde(flatten)]
    others: Object,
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
}

impl Server {
    pub fn definition(&self) -> Result<Definition> {
        Definition::parse(&self.written).map_err(|why| {
            let message = format!("the server `{}` in {} is not usable: {why}", self.name, self.file.display());
            Error::new(Code::BadFile, message, "correct it there; the other servers still work")
        })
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
        self.settings.own_file(OWN_FILE)
    }

    pub fn own(&self) -> Result<Vec<Server>> {
        read(self.own_file()?, self.folder, false)
    }

    pub fn of_project(&self) -> Result<Vec<Server>> {
        let root = paths::real(git::enclosing_root(self.folder).unwrap_or(self.folder));
        let file = root.join(PROJECT_FILE);
        if file.is_file() { read(file, &root, true) } else { Ok(Vec::new()) }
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
        let server = Server { name: name.to_owned(), file, is_of_project: false, folder, written: json!(definition) };
        jsonc::edit(&server.file, cancel, |file: Option<File>, tree| {
            let file = file.unwrap_or_default();
            let key = if file.servers.is_some() && file.mcp_servers.is_none() { "servers" } else { "mcpServers" };
            if file.entries().contains_key(name) {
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
        jsonc::edit(&server.file, cancel, |_: Option<File>, tree| {
            let tables = ["mcpServers", "servers"].map(|key| tree.object_value()?.object_value(key));
            tables.iter().flatten().for_each(|table| jsonc::unset(table, &server.name));
            Ok(())
        })
    }
}

fn read(file: PathBuf, folder: &Path, is_of_project: bool) -> Result<Vec<Server>> {
    let entries = jsonc::read::<File>(&file)?.unwrap_or_default();
    let is_server = |(_, it): &(&String, &Value)| it["command"].is_string() || it["url"].is_string();
    if let (None, None, Some((name, _))) =
        (&entries.mcp_servers, &entries.servers, entries.others.iter().find(is_server))
    {
        let message = format!("in {}, the server `{name}` is not inside `mcpServers`", file.display());
        return Err(Error::new(Code::BadFile, message, r#"write {"mcpServers": {…}} around it"#));
    }
    let entries = entries.entries().into_iter();
    Ok(entries
        .map(|(name, written)| Server { name, file: file.clone(), is_of_project, folder: folder.to_owned(), written })
        .collect())
}
