//! Handles the arguments that several `chime file` commands share: the new text, and the path of an existing file.

use std::path::{Path, PathBuf};

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{paths, text},
    workspace::lines,
};

const MAX_STDIN_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct TextArgs {
    /// The new text, without anchors
    #[arg(long, allow_hyphen_values = true, required = true)]
    text: Option<String>,

    /// Read the text from stdin
    #[arg(long, conflicts_with = "text")]
    stdin: bool,
}

impl TextArgs {
    /// Returns the value of `--text`, or else reads and decodes stdin.
    pub fn read(self, cx: &Context) -> Result<String> {
        if let Some(text) = self.text {
            return Ok(text);
        }
        let stdin_error = |reason: String| {
            let message = format!("cannot take the text from stdin: {reason}");
            Error::new(Code::Usage, message, "give at most 64 MiB of text")
        };
        let bytes = cx.stdin(MAX_STDIN_BYTES)?.map_err(|cause| stdin_error(cause.to_string()))?;
        let text = text::decode(&bytes).into_text().map_err(|problem| stdin_error(format!("it {problem}")))?;
        Ok(text.into_owned())
    }
}

/// Returns the path to use for a file that must exist. If nothing is at `given_path` but exactly one file's name looks
/// the same, warns and returns that file's path. Otherwise returns `given_path`.
pub fn resolve_lookalike(given_path: &Path, cx: &Context) -> PathBuf {
    let absolute_path = paths::resolve(given_path, cx.folder, cx.settings.home().ok());
    let Some(lookalike) = paths::find_lookalike(&absolute_path) else {
        return given_path.to_owned();
    };
    cx.events.warn(&format!(
        "`{}` is taken to mean `{}`, which looks the same",
        given_path.display(),
        lines::display_path(&lookalike, cx)
    ));
    lookalike
}
