//! Loads the bearer token that HTTP clients must send, and creates one on first use.

use std::{os::unix::fs::MetadataExt, path::PathBuf};

use crate::{
    config::{Keys, Settings},
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel, http::server::BearerToken, process::MCP_TOKEN_VARIABLE, random, shell::quote,
        store::LockedFile, text,
    },
};

/// The length below which a token counts as guessable.
const MIN_SAFE_CHARS: usize = 16;

/// The server's token, and where it came from.
pub struct Token {
    pub bearer: BearerToken,
    pub is_guessable: bool,
    /// The file that stores the token, or `None` if it came from `CHIME_MCP_TOKEN`.
    pub file: Option<PathBuf>,
}

impl Token {
    /// Reads the token from `CHIME_MCP_TOKEN`, or else from the token file, which is created if it is missing.
    pub fn load(settings: &Settings, cancel: &Cancel) -> Result<Self> {
        if let Some(token) = Keys::load(settings)?.get(MCP_TOKEN_VARIABLE) {
            return Self::new(&token, None);
        }

        let path = settings.data_path("mcp/token")?;
        let locked = LockedFile::acquire(&path, cancel)?;
        let token = match text::read(&path)? {
            Some(_) if path.metadata().is_ok_and(|metadata| metadata.mode() & 0o077 != 0) => {
                let message = format!("{} holds the server's token, and others may read or write it", path.display());
                let hint = format!("run `chmod 600 {}`, or delete it for a new one", quote(&path));
                return Err(Error::new(Code::NoCredential, message, hint));
            }
            Some(token) => token,
            None => {
                let token = random::token()?;
                locked.write(format!("{token}\n").as_bytes())?;
                token
            }
        };
        Self::new(token.trim(), Some(path))
    }

    fn new(token: &str, file: Option<PathBuf>) -> Result<Self> {
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let source = file.map_or(MCP_TOKEN_VARIABLE.to_owned(), |file| file.display().to_string());
            let message = format!("{source} does not hold a token that a client could send");
            let hint = "make it one word of ASCII, or remove it, and chime makes one";
            return Err(Error::new(Code::NoCredential, message, hint));
        }
        Ok(Self { bearer: BearerToken::new(token), is_guessable: token.len() < MIN_SAFE_CHARS, file })
    }
}
