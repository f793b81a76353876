//! Who may use the HTTP server: decided from the head alone, before any body is read.

use std::{net::IpAddr, os::unix::fs::MetadataExt, path::PathBuf};

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::{Host, Url};

use crate::{
    config::{Keys, Settings},
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        http::{
            self,
            server::{Head, Refusal, StatusCode},
        },
        process::MCP_TOKEN,
        random,
        shell::quote,
        store::Locked,
        text,
    },
};

const MIN_SAFE_CHARS: usize = 16;

pub struct Token {
    /// Digests have one length, so comparing them does not tell the token's.
    digest: [u8; 32],
    pub is_guessable: bool,
    /// `None` where the variable gave it.
    pub file: Option<PathBuf>,
}

impl Token {
    /// From the variable, else the stored one, which is made on first use.
    pub fn load(settings: &Settings, cancel: &Cancel) -> Result<Self> {
        if let Some(token) = Keys::load(settings)?.get(MCP_TOKEN) {
            return Self::new(&token, None);
        }
        let path = settings.data_path("mcp/token")?;
        let locked = Locked::acquire(&path, cancel)?;
        let token = match text::read(&path)? {
            Some(_) if path.metadata().is_ok_and(|file| file.mode() & 0o077 != 0) => {
                let message = format!("{} holds the server's token, and others may read or write it", path.display());
                return Err(Error::new(
                    Code::NoCredential,
                    message,
                    format!("run `chmod 600 {}`, or delete it for a new one", quote(&path)),
                ));
            }
            Some(token) => token,
            None => random::token().and_then(|token| locked.write(format!("{token}\n").as_bytes()).map(|()| token))?,
        };
        Self::new(token.trim(), Some(path))
    }

    fn new(token: &str, file: Option<PathBuf>) -> Result<Self> {
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let place = file.map_or(MCP_TOKEN.to_owned(), |file| file.display().to_string());
            let message = format!("{place} does not hold a token that a client could send");
            return Err(Error::new(
                Code::NoCredential,
                message,
                "make it one word of ASCII, or remove it, and chime makes one",
            ));
        }
        Ok(Self { digest: Sha256::digest(token).into(), is_guessable: token.len() < MIN_SAFE_CHARS, file })
    }

    fn is_in(&self, authorization: &str) -> bool {
        let given = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        given.is_some_and(|(_, given)| Sha256::digest(given.trim()).as_slice().ct_eq(&self.digest).into())
    }
}

pub struct Guard {
    pub token: Option<Token>,
    /// What the server is called, besides loopback.
    pub names: Vec<Host>,
    pub address: IpAddr,
}

impl Guard {
    pub(super) fn admit(&self, head: &Head) -> Result<(), Refusal> {
        let forbidden = |why: String| Err(Refusal(StatusCode::FORBIDDEN, why));
        let host = head.header("host").unwrap_or_default();
        // A page can rebind only a name, so on a network any address will do.
        let is_address = |url: &Url| !self.address.is_loopback() && url.domain().is_none();
        if !site(&format!("http://{host}")).is_some_and(|url| self.is_own(&url) || is_address(&url)) {
            return forbidden(format!("this server is not called `{host}`; start it with --host NAME if it is"));
        }
        if let Some(origin) = head.header("origin").filter(|origin| !site(origin).is_some_and(|url| self.is_own(&url)))
        {
            return forbidden(format!("a page from `{origin}` may not use this server"));
        }
        match &self.token {
            Some(token) if !head.header("authorization").is_some_and(|given| token.is_in(&given)) => {
                Err(Refusal(StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong".to_owned()))
            }
            _ => Ok(()),
        }
    }

    fn is_own(&self, url: &Url) -> bool {
        http::is_loopback(url) || url.host().is_some_and(|host| self.names.contains(&host.to_owned()))
    }
}

/// A scheme, a host and a port, with nothing else.
fn site(text: &str) -> Option<Url> {
    http::parse_url(text).ok().filter(|url| url.path() == "/" && !text.contains(['@', '?', '#', ',']))
}
