//! Property tests for adding notes to hand-edited notebooks and removing them again.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::{Notebook, SECTIONS, Section};

/// A word that is in every added note and nowhere else.
const MARKER: &str = "zebra";
const LINE_ENDINGS: &[&str] = &["\n", "\r\n", "\r"];

/// Complete Markdown blocks, each with the number of bullets that it holds.
const BLOCKS: &[(&str, usize)] = &[
    ("Some prose, café.  ", 0),
    ("### Detail", 0),
    ("- one", 1),
    ("* two\n  more\n\n  after a gap", 1),
    ("+ parent\n    - child", 2),
    ("- <!-- draft --> text", 1),
    ("- example\n  ```\n  - no note\n  ## Next Run\n  ```", 1),
    ("```sh\n## Next Run\n- no note\n```", 0),
    ("~~~\n```\n## Verified Facts\n- no note\n~~~", 0),
    ("````\n```\n- no note\n```\n````", 0),
    ("<!--\n## Last Session\n\n- no note\n-->", 0),
    ("<pre>\n- no note\n</pre>", 0),
];

/// Lines that users leave in any order, so that blocks overlap or stay open.
const LOOSE_LINES: &[&str] = &[
    "",
    " \t",
    "prose",
    "  indented",
    "- bullet",
    "  - nested",
    "-\ttab",
    "- ```",
    "1. step",
    "> quote",
    "```",
    "```sh",
    "````",
    "~~~",
    "  ```",
    "    ```",
    "> ```",
    "<!--",
    "-->",
    "<pre>",
    "</pre>",
    "<details>",
    "---",
    "# Title",
    "## Own",
    "## Verified Facts",
    "## failed attempts:",
    "### Last Session",
    "  ## Next Run",
    "Next Run",
];

/// Lines of a note, most of which would mean something to Markdown.
const NOTE_LINES: &[&str] = &[
    "plain",
    "naïve 文字",
    "## Next Run",
    "Last Session",
    "- item",
    "  * deep",
    "```",
    "~~~",
    "---",
    "===",
    "> quote",
    "<!--",
    "<pre>",
    "\\",
    "\\# escaped",
    "1. ```",
    "1. <!-- open",
];

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(41), failure_persistence: None, cases: 256, ..Default::default() }
}

fn note_text() -> impl Strategy<Value = String> {
    (vec(select(NOTE_LINES), 0..3), vec(select(NOTE_LINES), 0..3))
        .prop_map(|(before, after)| [before, vec![MARKER], after].concat().join("\n").trim().to_owned())
}

/// Generates a notebook of loose lines, perhaps with mixed line endings, and perhaps with its last one cut short.
fn loose_notebook() -> impl Strategy<Value = String> {
    let endings = select(vec![&["\n"][..], &["\r\n"], &["\r"], &["\r\n", "\n"]]);
    (vec(select(LOOSE_LINES), 0..24), endings, any::<bool>()).prop_map(|(lines, endings, is_cut)| {
        let mut text: String = lines.iter().zip(endings.iter().cycle()).flat_map(|(line, end)| [*line, *end]).collect();
        if is_cut {
            text.pop();
        }
        text
    })
}

/// Returns the section and text of each bullet, as a new process would read them from the saved file.
fn saved_bullets(notebook: &Notebook) -> Vec<(String, String)> {
    let notes = Notebook::parse(&notebook.text()).notes().into_iter();
    notes.filter(|note| note.is_bullet).map(|note| (note.section, note.text)).collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_note_goes_last_in_its_section_and_removing_it_restores_every_byte(
        bodies in vec(vec(select(BLOCKS), 0..4), SECTIONS.len()),
        line_ending in select(LINE_ENDINGS),
        target in 0..SECTIONS.len(),
        text in note_text(),
    ) {
        // The generator knows where the target section ends, and which section each bullet is in.
        let mut original = String::new();
        let mut offset = 0;
        let mut expected_sections = Vec::new();
        for (index, (section, blocks)) in SECTIONS.iter().zip(&bodies).enumerate() {
            original += &format!("## {}{line_ending}", section.title());
            for (block, bullets) in blocks {
                original += &format!("\n{block}\n").replace('\n', line_ending);
                expected_sections.extend(vec![section.title(); *bullets]);
            }
            if index == target {
                offset = original.len();
                expected_sections.push(section.title());
            }
            original += line_ending;
        }

        let mut notebook = Notebook::parse(&original);
        notebook.add(SECTIONS[target], &text).unwrap();
        let saved = notebook.text();
        let inserted = saved.strip_prefix(&original[..offset]).and_then(|rest| rest.strip_suffix(&original[offset..]));
        prop_assert!(inserted.is_some(), "{saved:?}");
        let inserted = inserted.unwrap();
        prop_assert_eq!(inserted.matches(line_ending).count(), text.lines().count());
        prop_assert!(!inserted.replace(line_ending, "").contains(['\r', '\n']));

        let bullets = saved_bullets(&notebook);
        prop_assert!(bullets.contains(&(SECTIONS[target].title().to_owned(), text.clone())), "{bullets:?}");
        let sections: Vec<&str> = bullets.iter().map(|(section, _)| section.as_str()).collect();
        prop_assert_eq!(sections, expected_sections);

        let mut notebook = Notebook::parse(&saved);
        prop_assert_eq!(notebook.remove(&text).unwrap().len(), 1);
        prop_assert_eq!(notebook.text(), original);
    }

    #[test]
    fn a_note_is_read_back_from_its_section_in_any_notebook(
        original in loose_notebook(),
        target in 0..SECTIONS.len(),
        text in note_text(),
    ) {
        let mut notebook = Notebook::parse(&original);
        let note = notebook.add(SECTIONS[target], &text).unwrap();
        prop_assert_eq!(&note.text, &text);

        let mut added = saved_bullets(&notebook);
        added.retain(|(_, text)| text.contains(MARKER));
        prop_assert_eq!(added, [(SECTIONS[target].title().to_owned(), text)]);
    }

    #[test]
    fn adding_and_removing_a_note_leaves_only_restored_headings_in_any_notebook(
        original in loose_notebook(),
        target in 0..SECTIONS.len(),
        text in note_text(),
    ) {
        let mut notebook = Notebook::parse(&original);
        let original_lines = notebook.lines.clone();
        let line_ending = notebook.line_ending;
        notebook.add(SECTIONS[target], &text).unwrap();
        prop_assert_eq!(notebook.remove(MARKER).unwrap().len(), 1);

        // Every original line survives in order, though the last may have gained a line ending.
        let is_heading = |line: &str| SECTIONS.map(Section::title).iter().any(|title| line == format!("## {title}"));
        let mut unmatched = original_lines.iter().peekable();
        for line in &notebook.lines {
            let unterminated = line.strip_suffix(line_ending).unwrap_or(line);
            if unmatched.next_if(|original| *original == line || *original == unterminated).is_none() {
                prop_assert!(unterminated.is_empty() || is_heading(unterminated), "{line:?} is new");
            }
        }
        prop_assert_eq!(unmatched.next(), None);
    }
}
