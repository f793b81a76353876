pub mod find;
pub mod grep;
pub mod insert;
pub mod read;
pub mod replace;
mod scope;
mod target;
pub mod undo;
pub mod write;

use std::path::{Path, PathBuf};

use crate::{
    capability::{Caller, Context, Line, Page, Tint},
    edit::Shown,
    error::{Code, Error, Result},
    sys::{paths, spelling, text, words},
};

/// So that a result stays whole within the limit of a tool's, and the model has seen all that counts as shown.
const MODEL_BYTES: usize = 40_000;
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

/// How many more lines a caller may be shown. A person has no limit.
struct Room(Option<usize>);

impl Room {
    fn of(cx: &Context) -> Self {
        Self((cx.caller != Caller::Person).then_some(MODEL_BYTES))
    }

    /// `extra` is what else goes with each line. A line of over `most_chars` is cut.
    fn fit(&mut self, mut line: Shown, most_chars: usize, extra: usize) -> Option<Shown> {
        let Some(left) = &mut self.0 else { return Some(line) };
        let short = words::shortened(&line.text, most_chars);
        (line.cut, line.text) = (short != line.text, short);
        let (cost, is_first) = (serde_json::json!(line).to_string().len() + 1 + extra, *left == MODEL_BYTES);
        let fits = cost <= *left || is_first;
        *left = left.saturating_sub(cost);
        fits.then_some(line)
    }
}

fn show_line(page: &mut Page, label: Line, line: &Shown) {
    page.labelled(label + line.anchor.to_string().faint() + "  ", &line.text);
}

/// As the caller would write it.
fn relative(path: &Path, cx: &Context) -> String {
    let inner = path.strip_prefix(cx.folder).or_else(|_| path.strip_prefix(spelling::stored_path(cx.folder)));
    paths::text(inner.unwrap_or(path))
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
