//! Takes this machine's paths out of a report's text, for the formats that are read somewhere else.

use std::path::Path;

use super::ProjectDiagnosis;
use crate::sys::{env, paths, shell};

impl ProjectDiagnosis<'_> {
    /// Rewrites a title, advice or a fix so that its paths and commands start at the root of the repository.
    pub(super) fn portable(&self, text: &str) -> String {
        let repository = self.diagnosis.ok().and_then(|diagnosis| diagnosis.repository.as_deref());
        let root = repository.unwrap_or(Path::new(self.path));
        if root.parent().is_none() {
            return text.to_owned();
        }

        let quoted = shell::quote(root);
        let in_root = text.strip_prefix(&format!("(cd {quoted} && ")).and_then(|steps| steps.strip_suffix(')'));
        // A loop that ends in `exit` needs its subshell.
        let text = in_root.filter(|steps| !steps.contains(" exit")).unwrap_or(text);
        let mut text = text.replace(&format!("git -C {quoted} "), "git ");

        // Inside quotes, a path that has a quote of its own is spelt differently.
        let plain = paths::to_text(root);
        for spelling in [plain.replace('\'', r"'\''"), plain] {
            text = replace_path(&text, &spelling, ".");
        }
        match env::home().filter(|home| home.parent().is_some()) {
            Some(home) => replace_path(&text, &paths::to_text(&home), "~"),
            None => text,
        }
    }
}

/// Replaces `path` wherever it is not just a part of a longer name.
fn replace_path(text: &str, path: &str, replacement: &str) -> String {
    let is_name_char = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(path) {
        if !text[..start].ends_with(is_name_char) && !text[start + path.len()..].starts_with(is_name_char) {
            replaced += &text[copied..start];
            replaced += replacement;
            copied = start + path.len();
        }
    }
    replaced + &text[copied..]
}
