pub mod find;
pub mod grep;
pub mod insert;
pub mod read;
pub mod replace;
mod target;
pub mod undo;
pub mod write;

use std::path::{Path, PathBuf};

use crate::{
    capability::{Access, Caller, Context, Line, Mode, Page, Tint},
    config::Zone,
    edit::{Shown, search},
    error::{Code, Error, Result},
    sys::{paths, text, words},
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
            String::from_utf8(bytes)
                .or_else(|it| text::from_bytes(it.as_bytes()).ok_or_else(|| refuse("it is not text".to_owned())))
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
    paths::text(path.strip_prefix(paths::real(cx.folder)).unwrap_or(path))
}

/// What `find` and `grep` look at.
fn candidates(start: Option<&Path>, globs: &[String], cx: &Context) -> Result<Vec<PathBuf>> {
    let written = start.unwrap_or(Path::new("."));
    let start = cx.open(written, Access::Read)?;
    if !start.exists() {
        return Err(Error::new(
            Code::MissingFolder,
            format!("there is nothing at `{}`", written.display()),
            "check the path",
        ));
    }
    let rights = cx.rights.filter(|rights| cx.caller != Caller::Person && rights.mode() != Mode::Yolo);
    let is_open = |path: &Path| rights.is_none_or(|rights| rights.zone(path, Access::Read) != Zone::Hidden);
    search::files(&start, globs, is_open, cx.work(Default::default()))
}
