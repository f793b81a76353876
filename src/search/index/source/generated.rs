//! Recognises files that a program wrote: by their names, by the notice at their top, or because they are minified.

use std::sync::LazyLock;

use regex::Regex;

const NAME_ENDINGS: &[&str] = &[
    ".lock",
    "-lock.json",
    "-lock.yaml",
    ".lock.json",
    ".lockb",
    ".lockfile",
    "npm-shrinkwrap.json",
    "go.sum",
    "go.work.sum",
    "Package.resolved",
    ".min.js",
    ".min.mjs",
    ".min.css",
    ".js.map",
    ".mjs.map",
    ".cjs.map",
    ".ts.map",
    ".css.map",
    ".tsbuildinfo",
];
const MINIFIED_EXTENSIONS: &[&str] = &["js", "mjs", "cjs", "css", "json", "geojson", "svg", "xml"];
const COMMENT_MARKS: &[&str] = &["//", "/*", "#", "--", "<!--", ";", "%", "\"\"\""];
/// The number of lines at the top in which a notice is looked for. A licence often comes before it.
const HEADER_LINES: usize = 40;
const LONG_LINE_BYTES: usize = 480;
/// The size below which a minified file is indexed anyway, as it adds only a few chunks.
const MIN_MINIFIED_BYTES: usize = 8000;

/// Matches a line that marks its file as generated, and does not only speak of generated files.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^(?:(?:this file is )?(?:automatically )?@generated|<auto-?generated)").expect("the pattern is valid")
});
/// Matches a line that says its own file was generated. It counts only beside a warning not to edit.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        "^(?:(?:warning|note|do not edit|do not modify)[^a-z]*)?",
        "(?:code |this (?:file|code|module) (?:is|was|has been) |this is an? )?",
        "(?:auto-?|automatically |machine-)?generated(?: by| from| with| automatically| code| file[^s]|[^ a-z]|$)",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn has_generated_name(name: &str) -> bool {
    NAME_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Judges a file by its text, from which embedded data must have been removed.
pub fn looks_generated(name: &str, text: &str) -> bool {
    // In Markdown, the marks of comments start headings and lists.
    (!name.ends_with(".md") && has_notice(text)) || is_minified(name, text)
}

/// Looks only at the comments before any code, since a generator's own code holds the notice that it writes.
fn has_notice(text: &str) -> bool {
    let mut header = Vec::new();
    let mut is_in_block = false;
    for line in text.lines().take(HEADER_LINES).map(str::trim).skip_while(|line| line.starts_with("<?")) {
        if !is_in_block && !line.is_empty() && !COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)) {
            break;
        }
        is_in_block = (is_in_block || line.starts_with("/*")) && !line.contains("*/");
        let is_mark = |c: char| !c.is_alphanumeric() && !matches!(c, '@' | '<');
        header.push(line.trim_start_matches("<!--").trim_start_matches(is_mark).to_ascii_lowercase());
    }
    let warns = |line: &String| ["do not edit", "do not modify", "don't edit"].iter().any(|words| line.contains(words));
    header.iter().any(|line| MARKER.is_match(line))
        || (header.iter().any(warns) && header.iter().any(|line| STATEMENT.is_match(line)))
}

fn is_minified(name: &str, text: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let in_long_lines = || text.lines().map(str::len).filter(|length| *length > LONG_LINE_BYTES).sum::<usize>();
    MINIFIED_EXTENSIONS.contains(&extension) && text.len() > MIN_MINIFIED_BYTES && in_long_lines() > text.len() / 10 * 8
}
