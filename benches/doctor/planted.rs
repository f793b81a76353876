//! Builds a repository of leaks from the templates in `planted.jsonl`, with random parts that are made at run time.

use std::{collections::BTreeSet, fs, io::Result, path::PathBuf};

use regex::{Captures, Regex};
use serde::Deserialize;

use super::Bench;

const BASE62: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

#[derive(Deserialize)]
struct Template {
    path: String,
    text: String,
}

/// A xorshift generator, whose fixed seed makes the benchmark repeatable.
struct Random(u64);

impl Random {
    fn text(&mut self, alphabet: &str, length: usize) -> String {
        let mut next = || {
            self.0 ^= self.0 << 13;
            self.0 ^= self.0 >> 7;
            self.0 ^= self.0 << 17;
            char::from(alphabet.as_bytes()[(self.0 >> 8) as usize % alphabet.len()])
        };
        (0..length).map(|_| next()).collect()
    }

    /// Fills the placeholder `{kind:argument}`. Returns `None` if that is not a placeholder.
    fn fill(&mut self, kind: &str, argument: &str) -> Option<String> {
        let length = argument.parse().unwrap_or(0);
        Some(match kind {
            "alnum" => self.text(BASE62, length),
            "upper" => self.text("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", length),
            "hex" => self.text("0123456789abcdef", length),
            "digits" => self.text("0123456789", length),
            "base64" => self.text(&format!("{BASE62}+/"), length),
            "urlsafe" => self.text(&format!("{BASE62}-_"), length),
            "password" => self.text(&format!("{BASE62}!#%*-_"), 14),
            "github" => {
                let random = self.text(BASE62, 30);
                let sum = u64::from(crc32fast::hash(random.as_bytes()));
                let digit = |place| char::from(BASE62.as_bytes()[(sum / 62_u64.pow(place) % 62) as usize]);
                random.chars().chain((0..6).rev().map(digit)).collect()
            }
            "pem" => {
                let body: Vec<String> = (0..20).map(|_| self.text(&format!("{BASE62}+/"), 64)).collect();
                format!("-----BEGIN {argument}-----\n{}\n-----END {argument}-----", body.join("\n"))
            }
            "pem-escaped" => self.fill("pem", argument)?.replace('\n', r"\n"),
            _ => return None,
        })
    }
}

/// Returns the repository's folder, and the paths of its files, each of which holds one secret.
pub fn build(bench: &Bench) -> Result<(PathBuf, BTreeSet<String>)> {
    let folder = bench.home.join("planted");
    let placeholder = Regex::new(r"\{([a-z0-9-]+)(?::([\w ]+))?\}").map_err(std::io::Error::other)?;
    let mut random = Random(0x2545_f491_4f6c_dd1d);
    let mut paths = BTreeSet::new();
    for line in include_str!("planted.jsonl").lines() {
        let Template { path, text } = serde_json::from_str(line)?;
        let text = placeholder.replace_all(&text, |found: &Captures| {
            random.fill(&found[1], found.get(2).map_or("", |argument| argument.as_str())).unwrap_or(found[0].to_owned())
        });
        let file = folder.join(&path);
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(file, &*text)?;
        paths.insert(path);
    }
    let commit = "git -c user.name=Bench -c user.email=bench@example.com commit -qm Leak";
    bench.run(&["sh", "-c", &format!("cd planted && git init -q && git add -f . && {commit}")])?;
    Ok((folder, paths))
}
