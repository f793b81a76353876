pub mod find;
pub mod grep;
pub mod insert;
pub mod read;
pub mod replace;
mod scope;
pub mod undo;
pub mod write;

use std::path::{Path, PathBuf};

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{paths, text},
    workspace::lines::relative,
};

const MAX_STDIN_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Text {
    /// The new text, without anchors
    #[arg(long, allow_hyphen_values = true, required = true)]
    text: Option<String>,

    /// Take the text from stdin
    #[arg(long, conflicts_with = "text")]
    stdin: bool,
}

impl Text {
    fn get(self, cx: &Context) -> Result<String> {
        let refuse = |why: String| {
            Error::new(Code::Usage, format!("cannot take the text from stdin: {why}"), "give at most 64 MiB of text")
        };
        let from_stdin = || {
            let bytes = cx.stdin(MAX_STDIN_BYTES)?.map_err(|cause| refuse(cause.to_string()))?;
            text::decode(&bytes).checked().map(String::from).map_err(|why| refuse(format!("it {why}")))
        };
        self.text.map_or_else(from_stdin, Ok)
    }
}

/// The path of a file that must exist. Where none is at `written`, it is that of the one whose name looks the same.
fn real_name(written: &Path, cx: &Context) -> PathBuf {
    let Some(real) = paths::lookalike(&paths::resolve(written, cx.folder, cx.settings.home().ok())) else {
        return written.to_owned();
    };
    cx.events.warn(&format!(
        "`{}` is taken to mean `{}`, which looks the same",
        written.display(),
        relative(&real, cx)
    ));
    real
}
