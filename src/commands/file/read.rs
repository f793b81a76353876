//! `chime file read`: shows a text file with an anchor for each line, or shows an image to a model.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::args;
use crate::{
    capability::{Access, Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Error, Result},
    sys::image::{self, Image},
    workspace::{
        edit::{self, AnchoredLine},
        file_edit,
        lines::{self, LineBudget},
    },
};

/// Show a text file, with each line's anchor for editing, or look at an image
#[derive(clap::Args)]
pub struct Read {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    /// The first line to show, from 1
    #[arg(long, value_name = "LINE")]
    offset: Option<usize>,

    /// Show at most N lines
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    path: String,
    /// The file's encoding, unless that is UTF-8. Without a byte order mark, the encoding is a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<&'static str>,
    total_lines: usize,
    lines: Vec<AnchoredLine>,
    /// The offset from which to continue, if the file has more lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    /// Present if the file is an image, which has no lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<ImageReport>,
}

/// An image as a model gets it, which may be smaller than the file's.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ImageReport {
    media_type: String,
    width: u32,
    height: u32,
    #[serde(skip)]
    content: Image,
}

impl Capability for Read {
    const NAME: &'static str = "file read";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Get the anchors of twenty lines", "chime file read src/main.rs --offset 100 --limit 20")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let path = cx.open(&args::resolve_lookalike(&self.path, cx), Access::Read)?;
        let bytes = edit::read(&path)?.ok_or_else(|| file_edit::missing_file_error(&self.path))?;
        if image::is_image(&bytes) {
            let content = Image::prepare(&bytes, &self.path, image::MAX_ENCODED_BYTES)?;
            return Ok(Report::of_image(lines::display_path(&path, cx), content));
        }
        let document = file_edit::parse_document(&bytes, &self.path)?;
        if let Some(problem) = document.decode_problem() {
            cx.events.warn(&format!("{} {problem}; each is shown as U+FFFD", self.path.display()));
        }

        let first_index = self.offset.unwrap_or(1).saturating_sub(1);
        let total_lines = document.line_count();
        if first_index > 0 && first_index >= total_lines {
            let message = format!("{} ends at line {total_lines}", self.path.display());
            return Err(Error::new(Code::Usage, message, "give a lower offset"));
        }

        let mut budget = LineBudget::for_caller(cx);
        let lines: Vec<AnchoredLine> = (first_index..total_lines)
            .take(self.limit.unwrap_or(usize::MAX))
            .map_while(|index| budget.fit(document.anchored_line(index), file_edit::MODEL_LINE_CHARS, 0))
            .collect();
        file_edit::record_shown(&path, &document, &lines, cx);

        let next_number = first_index + lines.len() + 1;
        Ok(Report {
            path: lines::display_path(&path, cx),
            encoding: document.non_utf8_encoding(),
            total_lines,
            lines,
            next_offset: (next_number <= total_lines).then_some(next_number),
            image: None,
        })
    }
}

impl Report {
    fn of_image(path: String, content: Image) -> Self {
        let Image { width, height, .. } = content;
        let image = ImageReport { media_type: content.media_type.clone(), width, height, content };
        Self { path, encoding: None, total_lines: 0, lines: Vec::new(), next_offset: None, image: Some(image) }
    }
}

impl Render for Report {
    fn images(&self) -> &[Image] {
        self.image.as_ref().map_or(&[], |image| std::slice::from_ref(&image.content))
    }

    fn text(&self, page: &mut Page) {
        if let Some(ImageReport { media_type, width, height, .. }) = &self.image {
            page.line(format!("{} is an image, which a model sees as {media_type} of {width} × {height}.", self.path));
        }
        for line in &self.lines {
            lines::show_line(page, "".plain(), line);
        }
    }

    fn model_text(&self) -> Option<String> {
        let mut lines = lines::for_model(&self.lines);
        match (&self.image, self.next_offset) {
            (Some(ImageReport { width, height, .. }), _) => lines.push(format!("[An image of {width} × {height}.]")),
            (None, Some(next)) => lines.push(format!("[{} lines in all; go on with offset {next}.]", self.total_lines)),
            (None, None) if self.total_lines == 0 => lines.push("[The file is empty.]".to_owned()),
            (None, None) => {}
        }
        lines.extend(self.encoding.map(|encoding| format!("[The file is in {encoding}, which an edit keeps.]")));
        Some(lines.join("\n"))
    }
}
