//! Resolves a server's definition into a program to start or a URL to connect to, with its variables expanded.

use std::path::PathBuf;

use super::{Definition, mask, variables};
use crate::{
    error::{Code, Error, Result},
    sys::{http, redact},
};

/// The length of the shortest secret that is masked. Masking a shorter one would blank out ordinary words.
const MIN_SECRET_CHARS: usize = 6;

/// A server's resolved address, and the secrets that went into it.
pub struct Endpoint {
    pub address: Address,
    /// The values that no error message may repeat.
    secrets: Vec<String>,
}

pub enum Address {
    Program { command: String, args: Vec<String>, env: Vec<(String, String)>, folder: PathBuf },
    Url { url: url::Url, headers: Vec<(String, String)> },
}

impl Endpoint {
    /// Masks the server's secrets, and the credentials of any URL, in `text`.
    pub fn mask_secrets(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        for secret in &self.secrets {
            masked = masked.replace(secret, "***");
        }
        redact::urls(&masked)
    }
}

/// The surroundings in which one server's definition is resolved.
pub struct Resolver<'a> {
    pub server_name: &'a str,
    /// The folder in which a program starts if its definition has no `cwd`.
    pub default_cwd: &'a str,
    /// A function that returns a variable's value, if the variable is set.
    pub read_variable: &'a dyn Fn(&str) -> Result<Option<String>>,
    /// A function that makes a path from the definition absolute.
    pub resolve_path: &'a dyn Fn(&str) -> PathBuf,
}

impl Resolver<'_> {
    pub fn resolve(&self, definition: &Definition) -> Result<Endpoint> {
        let mut secrets = Vec::new();
        let mut pairs = Vec::new();
        let mut secret_pair_values = Vec::new();
        for (name, value) in definition.headers_or_env() {
            let value = self.expand(value.as_str(), &mut secrets)?;
            if redact::is_secret_name(name) {
                // The secret is the last word, as in `Bearer TOKEN`.
                secret_pair_values.extend(value.rsplit(' ').next().map(str::to_owned));
            }
            pairs.push((name.clone(), value));
        }

        let address = match &definition.url {
            Some(url) => self.url_address(url, pairs, &mut secrets)?,
            None => self.program_address(definition, pairs, &mut secrets)?,
        };

        secrets.extend(secret_pair_values);
        secrets.extend(mask::command_line(definition.command_line()).secrets);
        secrets.retain(|secret| secret.len() >= MIN_SECRET_CHARS);
        Ok(Endpoint { address, secrets })
    }

    fn url_address(&self, url: &str, headers: Vec<(String, String)>, secrets: &mut Vec<String>) -> Result<Address> {
        let url = self.expand(url, secrets)?;
        let url =
            http::parse_url(&url).map_err(|reason| self.unusable(&format!("its `url` is no web address: {reason}")))?;
        if let Some((name, _)) = headers.iter().find(|(_, value)| value.contains(char::is_control)) {
            return Err(self.unusable(&format!("its header {name} holds a control character")));
        }
        Ok(Address::Url { url, headers })
    }

    fn program_address(
        &self,
        definition: &Definition,
        env: Vec<(String, String)>,
        secrets: &mut Vec<String>,
    ) -> Result<Address> {
        let command = self.expand(definition.command.as_deref().unwrap_or_default(), secrets)?;
        let cwd = self.expand(definition.cwd.as_deref().unwrap_or(self.default_cwd), secrets)?;
        let folder = (self.resolve_path)(&cwd);
        if !folder.is_dir() {
            return Err(self.unusable(&format!("there is no folder at {}", folder.display())));
        }
        if command.contains(' ') && !(self.resolve_path)(&command).exists() && !folder.join(&command).exists() {
            return Err(self.unusable("its `command` is no file, and has spaces; put the arguments in `args`"));
        }

        let command = self.expand_tilde(command);
        let mut args = Vec::new();
        for arg in &definition.args {
            args.push(self.expand_tilde(self.expand(arg.as_str(), secrets)?));
        }
        let env = env.into_iter().map(|(name, value)| (name, self.expand_tilde(value))).collect();
        Ok(Address::Program { command, args, env, folder })
    }

    /// Expands the variables in `text`, and adds their values to `secrets`.
    fn expand(&self, text: &str, secrets: &mut Vec<String>) -> Result<String> {
        if text.contains("${input:") {
            return Err(self.unusable("chime cannot ask for an `${input:…}`; write `${NAME}`, and set that variable"));
        }
        variables::expand(text, |name, default| {
            if let Some(value) = (self.read_variable)(name)? {
                if variables::may_be_secret(name) {
                    secrets.push(value.clone());
                }
                return Ok(value);
            }
            default.map(str::to_owned).ok_or_else(|| {
                let message = format!("the server `{}` needs the variable {name}, which is not set", self.server_name);
                Error::new(Code::NoCredential, message, format!("export {name}, or put it in ~/.chime/env"))
            })
        })
    }

    fn expand_tilde(&self, word: String) -> String {
        if word == "~" || word.starts_with("~/") { (self.resolve_path)(&word).display().to_string() } else { word }
    }

    fn unusable(&self, reason: &str) -> Error {
        let message = format!("the server `{}` is not usable: {reason}", self.server_name);
        Error::new(Code::BadFile, message, "correct its definition")
    }
}
