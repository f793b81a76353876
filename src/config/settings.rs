//! `Settings`: finds chime's folder, and reads and saves the value of each setting.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use jsonc_parser::cst::CstObject;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    INDEX_ENDPOINT, INDEX_KEY_VARIABLE, Kind, Origin, SETTINGS, Setting, SettingSpec, ThemeEntry,
    file::{self, File},
    parser::RawValue,
    template,
    values::{parse_number, parse_tokens},
};
use crate::{
    error::{Code, Error, Result},
    sys::{atomic_write, cancel::Cancel, env, jsonc, lenient_json, path_spelling, paths, process, redact, store},
};

/// The user's settings, from their variables and `config.json`.
pub struct Settings {
    home: Option<PathBuf>,
    chime_home: Option<PathBuf>,
    /// The folder that a relative path in a variable starts from.
    start: PathBuf,
    /// `config.json`, once it has been read.
    file: Mutex<Option<Arc<File>>>,
    /// A setting's key, and a value that the user is trying out and has not saved.
    preview: Option<(&'static str, String)>,
}

impl Settings {
    /// Finds chime's folder, and keeps variables that hold credentials from child processes. It reads no file yet.
    pub fn new(start: &Path) -> Self {
        process::withhold_variables(env::text(INDEX_KEY_VARIABLE.variable).map(|name| name.trim().to_owned()));
        // The address of a provider, an embedder or a search engine may have a password in it.
        let is_address = |name: &String| {
            name.ends_with("_BASE_URL") || name.ends_with("SEARXNG_URL") || name == INDEX_ENDPOINT.variable
        };
        let has_password = |name: &String| env::text(name).is_some_and(|url| redact::urls(&url) != url);
        process::withhold_variables(env::variable_names().filter(is_address).filter(has_password));
        let home = env::home().map(|home| path_spelling::stored_path(&home));
        let chime_home = match env::value("CHIME_HOME") {
            Some(moved) => Some(paths::resolve(Path::new(&moved), start, home.as_deref())),
            None => home.as_ref().map(|home| home.join(".chime")),
        };
        if let Some(folder) = &chime_home {
            atomic_write::set_records_folder(folder.join("drafts"));
        }
        Self { home, chime_home, start: start.to_owned(), file: Mutex::default(), preview: None }
    }

    /// Returns a copy that reads `config.json` again, for long-running work that should see changes to it.
    pub fn reloaded(&self) -> Self {
        Self {
            home: self.home.clone(),
            chime_home: self.chime_home.clone(),
            start: self.start.clone(),
            file: Mutex::default(),
            preview: None,
        }
    }

    /// Returns the settings of a user whose home folder is `home`, and who has not moved chime's folder.
    pub fn in_home(&self, home: &Path) -> Self {
        Self { home: Some(home.to_owned()), chime_home: Some(home.join(".chime")), ..self.reloaded() }
    }

    /// Returns a copy in which `setting` has this value, and saves nothing.
    pub fn previewing(&self, setting: &SettingSpec, value: &str) -> Self {
        Self { preview: Some((setting.key, value.to_owned())), ..self.reloaded() }
    }

    pub fn home(&self) -> Result<&Path> {
        self.home.as_deref().ok_or_else(no_home)
    }

    /// Returns the path of a file in chime's folder, which is `~/.chime` unless `CHIME_HOME` moves it.
    pub fn data_path(&self, name: &str) -> Result<PathBuf> {
        self.chime_home.as_ref().map(|folder| folder.join(name)).ok_or_else(no_home)
    }

    /// Creates and returns an empty folder, for an agent that has no project to work in.
    pub fn empty_folder(&self) -> Result<PathBuf> {
        let folder = self.data_path("empty")?;
        store::create_folder_for(&folder.join("file"))?;
        Ok(paths::canonical_or_same(&folder))
    }

    pub fn file_path(&self) -> Result<PathBuf> {
        self.data_path("config.json")
    }

    pub(super) fn file(&self) -> Result<Arc<File>> {
        let mut known = self.file.lock();
        if let Some(file) = &*known {
            return Ok(Arc::clone(file));
        }
        // A container may have no home at all, and then it has no settings.
        let file = self.file_path().map_or_else(|_| Ok(File::default()), |path| File::read(&path))?;
        process::withhold_variables(key_variables(&file));
        Ok(Arc::clone(known.insert(Arc::new(file))))
    }

    /// Returns the variables that `config.json` names as holding keys. A file that cannot be read names none.
    pub fn key_variables(&self) -> Vec<String> {
        self.file().map(|file| key_variables(&file)).unwrap_or_default()
    }

    /// Reads a table of `config.json` that is not a setting: `providers` or `models`.
    pub fn section<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        let section =
            self.file()?.get(key).filter(|value| !value.is_null()).map(lenient_json::from_value_exact).transpose();
        let wrong =
            |why| Error::new(Code::BadSetting, format!("{key} in config.json is wrong: {why}"), "correct that value");
        section.map(Option::unwrap_or_default).map_err(wrong)
    }

    /// Returns the setting's value in `config.json` as text, whatever its variable says.
    pub fn in_file(&self, setting: &SettingSpec) -> Result<Option<String>> {
        let item = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        Ok(match self.file()?.get(setting.key) {
            None | Some(Value::Null) => None,
            Some(Value::Array(items)) if setting.takes_a_list() => {
                Some(items.iter().map(item).collect::<Vec<_>>().join(","))
            }
            Some(Value::String(text)) => Some(text.clone()).filter(|text| !text.is_empty()),
            Some(other) => Some(other.to_string()),
        })
    }

    /// Returns the value as it was written, valid or not, and where it comes from.
    pub fn lookup(&self, setting: &SettingSpec) -> Result<(Option<String>, Origin)> {
        Ok(if let Some((_, value)) = self.preview.as_ref().filter(|(key, _)| *key == setting.key) {
            (Some(value.clone()), Origin::Config)
        } else if let Some(value) = env::text(setting.variable) {
            (Some(value), Origin::Env)
        } else if let Some(value) = self.in_file(setting)? {
            (Some(value), Origin::Config)
        } else {
            (setting.default.map(str::to_owned), Origin::Default)
        })
    }

    /// Returns the setting's value, or an error that says where the bad value is written.
    pub fn get<T>(&self, setting: &Setting<T>) -> Result<T> {
        let spec = setting.spec();
        self.require_limit_is_applied(&spec)?;
        let (text, origin) = self.lookup(&spec)?;
        let raw = RawValue { spec, text: text.unwrap_or_default(), origin, start: &self.start, home: self.home() };
        (setting.parser.read)(&raw)
    }

    /// Reads settings that mean the same thing. Returns the first that a variable sets, or else the first with any
    /// value.
    pub fn first_text(&self, settings: &[SettingSpec]) -> Result<Option<String>> {
        let values = settings.iter().map(|setting| self.lookup(setting)).collect::<Result<Vec<_>>>()?;
        let filled = values.into_iter().filter_map(|(value, origin)| Some((value?.trim().to_owned(), origin)));
        Ok(filled
            .filter(|(value, _)| !value.is_empty())
            .min_by_key(|(_, origin)| *origin != Origin::Env)
            .map(|(value, _)| value))
    }

    /// Saves `value` in `config.json`, or removes the setting from it if `value` is `None`.
    pub fn save(&self, setting: &SettingSpec, value: Option<&str>, cancel: &Cancel) -> Result<()> {
        let stored = value.map(|text| self.stored_form(setting, text.trim())).transpose()?;
        jsonc::edit(&self.file_path()?, cancel, |_: Option<Map<String, Value>>, tree| {
            let object = tree.object_value_or_set();
            remove_other_spellings(&object, "", setting);
            match &stored {
                Some(value) => jsonc::set(&object, setting.key, value),
                None => jsonc::unset(&object, setting.key),
            }
            Ok(())
        })?;
        *self.file.lock() = None;
        Ok(())
    }

    /// Checks a value, and returns it as it is stored: a path made absolute, and a count as a JSON number.
    fn stored_form(&self, setting: &SettingSpec, text: &str) -> Result<Value> {
        setting.check(text)?;
        Ok(match setting.kind {
            Kind::Path => paths::to_text(&paths::resolve(Path::new(text), &self.start, self.home.as_deref())).into(),
            Kind::Count | Kind::Number => parse_number(text).map_or(text.into(), Value::from),
            Kind::Tokens => parse_tokens(text).map_or(text.into(), Value::from),
            Kind::Theme => {
                let theme = ThemeEntry::named(text, self)?;
                theme.read()?;
                theme.name.into()
            }
            _ => text.into(),
        })
    }

    /// Returns an error for each value, in a variable or in the file, that a command would refuse.
    pub fn invalid_values(&self) -> Result<Vec<Error>> {
        let mut errors = Vec::new();
        for setting in SETTINGS {
            for (value, origin) in
                [(env::text(setting.variable), Origin::Env), (self.in_file(setting)?, Origin::Config)]
            {
                if let Some(value) = value
                    && let Err(why) = setting.kind.validate(value.trim())
                {
                    errors.push(setting.invalid_value_error(&value, origin, &why));
                }
            }
        }
        errors.extend(self.palette().err());
        Ok(errors)
    }

    /// Returns a warning for each variable that overrides a different value in the file.
    pub fn override_warnings(&self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for setting in SETTINGS {
            if let (Some(variable), Some(saved)) = (env::text(setting.variable), self.in_file(setting)?)
                && variable != saved
            {
                let [variable, saved] = [variable, saved].map(|value| redact::urls(&value));
                warnings.push(format!(
                    "{} is `{variable}`, which overrides {} = `{saved}` in config.json",
                    setting.variable, setting.key
                ));
            }
        }
        Ok(warnings)
    }
}

/// Removes the setting's other spellings from the file, so that the saved value is the only one.
fn remove_other_spellings(object: &CstObject, parents: &str, setting: &SettingSpec) {
    for property in object.properties() {
        let name = property.decoded_name().unwrap_or_default();
        let path = format!("{parents}{name}");
        match (file::known_key(&path), property.object_value()) {
            _ if lenient_json::is_comment_key(&name) || (parents.is_empty() && name == setting.key) => {}
            (Some(key), _) if key == setting.key => property.remove(),
            (None, Some(inner)) => remove_other_spellings(&inner, &format!("{path}."), setting),
            _ => {}
        }
    }
}

/// Returns the variables that the file names as holding keys or headers, even those of a provider whose entry is
/// invalid.
fn key_variables(file: &File) -> Vec<String> {
    let mut variables = Vec::new();
    variables.extend(file.get(INDEX_KEY_VARIABLE.key).into_iter().flat_map(strings_in));

    let providers = file.get("providers").and_then(Value::as_object).into_iter().flat_map(Map::values);
    for (field, value) in providers.filter_map(Value::as_object).flatten() {
        let field = field.to_lowercase();
        match value {
            Value::Object(headers) if field.contains("header") => {
                variables.extend(headers.values().filter_map(Value::as_str).flat_map(template::variables));
            }
            _ if field.contains("key") || field.contains("header") => variables.extend(strings_in(value)),
            _ => {}
        }
    }
    // A header may name the user or their home, which every program needs.
    variables.retain(|name| !["HOME", "PATH", "USER", "LOGNAME"].contains(name));
    variables.into_iter().map(|name| name.trim().to_owned()).collect()
}

/// Returns the strings of a list, or the value itself if it is one string.
fn strings_in(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn no_home() -> Error {
    Error::new(Code::NoHome, "cannot find your home folder", "set HOME to an absolute path")
}
