use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Access, Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Error, Result},
    workspace::{
        edit::{self, Shown},
        file_edit,
        lines::{self, LineBudget},
    },
};

/// Show a text file, with an anchor for each line to edit it by
#[derive(clap::Args)]
pub struct Read {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    /// The first line to show, from 1
    #[arg(long, value_name = "LINE")]
    offset: Option<usize>,

    /// At most this many lines
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    path: String,
    /// The encoding that it was read in, unless that is UTF-8. Without a byte order mark it is a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<&'static str>,
    total_lines: usize,
    lines: Vec<Shown>,
    /// Where to go on, if the file does.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

impl Capability for Read {
    const NAME: &'static str = "file read";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Get the anchors of twenty lines", "chime file read src/main.rs --offset 100 --limit 20")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let path = cx.open(&super::real_name(&self.path, cx), Access::Read)?;
        let document =
            file_edit::parse(&edit::read(&path)?.ok_or_else(|| file_edit::missing(&self.path))?, &self.path)?;
        if let Some(damage) = document.damage() {
            cx.events.warn(&format!("{} {damage}; each is shown as U+FFFD", self.path.display()));
        }
        let (first, total_lines, mut room) =
            (self.offset.unwrap_or(1).saturating_sub(1), document.len(), LineBudget::of(cx));
        if first > 0 && first >= total_lines {
            return Err(Error::new(
                Code::Usage,
                format!("{} ends at line {total_lines}", self.path.display()),
                "give a lower offset",
            ));
        }
        let wanted = (first..total_lines).take(self.limit.unwrap_or(usize::MAX));
        let lines: Vec<Shown> =
            wanted.map_while(|line| room.fit(document.shown(line), file_edit::MODEL_LINE_CHARS, 0)).collect();
        file_edit::note_shown(&path, &document, &lines, cx);
        let next_offset = Some(first + lines.len() + 1).filter(|next| *next <= total_lines);
        Ok(Report {
            path: lines::relative(&path, cx),
            encoding: document.other_encoding(),
            total_lines,
            lines,
            next_offset,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        self.lines.iter().for_each(|line| lines::show_line(page, "".plain(), line));
    }
}
