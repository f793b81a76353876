//! Tests where the index starts and ends the chunks of a file.

use crate::world::{SeededRng, World};

/// Indexes one file, and lists `start-end symbol` for each of its chunks, in order. The query is the name of the file's
/// folder, which every chunk matches.
fn chunks(name: &str, text: &str) -> String {
    let world = World::with_app("start");
    world.write(&format!("app/zebra/{name}"), text);
    let mut hits = world.json("-C app index search zebra --limit 256", 0)["hits"].as_array().unwrap().clone();
    hits.sort_by_key(|hit| hit["startLine"].as_u64());
    let chunk = |hit: &serde_json::Value| {
        format!("{}-{} {}", hit["startLine"], hit["endLine"], hit["symbol"].as_str().unwrap_or("-"))
    };
    hits.iter().map(chunk).collect::<Vec<_>>().join(", ")
}

#[test]
fn chunks_follow_functions_and_types() {
    for (name, text, expected) in [
        (
            "a.rs",
            "use a;\n\n/// Doc.\n#[derive(Clone)]\nstruct Map<K>(K);\n\nimpl<K> Get for &Map<K> {\n    // Why.\n    fn get() {\n    }\n}\nconst MOST: u8 = 1;\n",
            "1-1 -, 3-5 Map, 7-7 Map, 8-10 Map::get, 12-12 MOST",
        ),
        (
            "a.py",
            "import a\n@cache\ndef f():\n    pass\n\nclass A:\n    x = 1\n\n    def m(self):\n        pass\n",
            "1-1 -, 2-4 f, 6-7 A, 9-10 A.m",
        ),
        (
            "a.js",
            "/** Doc. */\nexport const f = () => {\n}\nclass A {\n  m() {}\n}\nexports.g = function () {\n}\n",
            "1-3 f, 4-4 A, 5-5 A.m, 7-8 g",
        ),
        (
            "a.ts",
            "export interface A {\n  b: 1\n}\ntype B = A\nexport default async function f<T>(a: T) {\n}\nenum E {}\n",
            "1-3 A, 4-4 B, 5-6 f, 7-7 E",
        ),
        ("a.tsx", "function View() {\n  return <a>b</a>\n}\n", "1-3 View"),
        (
            "a.go",
            "package a\n\n// Doc.\ntype S struct {\n}\n\nfunc (s *S) Run() {\n}\nfunc main() {}\n",
            "1-1 -, 3-5 S, 7-8 S.Run, 9-9 main",
        ),
        ("a.c", "int f() {\n}\nint g() {\n}\n", "1-4 -"),
    ] {
        assert_eq!(chunks(name, text), expected, "{name}");
    }
}

#[test]
fn windows_overlap_so_that_neighbours_are_found_together() {
    let world = World::with_app("start; seq 400 | sed 's/.*/line& of a long text with no structure/' > a.txt");
    for line in (1..400).step_by(7) {
        let hit = world.json(&format!("-C app index search line{line} line{}", line + 1), 0)["hits"][0].take();
        let start = hit["startLine"].as_u64().unwrap();
        let end = hit["endLine"].as_u64().unwrap();
        assert!(start <= line, "{line}: {hit}");
        assert!(line < end, "{line}: {hit}");
        assert!(end - start < 50, "{line}: {hit}");
        assert!(hit["snippet"].to_string().contains(&format!("line{line} ")), "{line}: {hit}");
    }
}

#[test]
fn every_word_of_broken_code_is_found_at_its_line() {
    let world = World::with_app("start");
    let mut rng = SeededRng(3);
    let long_line = "é ".repeat(1500);
    let pieces = [
        "fn ", "def ", "class ", "func ", "impl A ", "const ", "x = ", "() ", "{", "}", ":", "\n", "\n", "\n    ",
        "// ", "\"", "=>", "\n\n", &long_line,
    ];
    let mut markers = Vec::new();
    for (file, extension) in ["rs", "py", "js", "ts", "go", "txt"].iter().cycle().take(18).enumerate() {
        let mut text = String::new();
        for step in 0..120 {
            text += rng.pick(&pieces);
            if rng.below(30) == 0 {
                let marker = format!("m{file}x{step}");
                let line = text.matches('\n').count() as u64 + 1;
                text += &format!(" {marker} ");
                markers.push((marker, format!("{file}.{extension}"), line));
            }
        }
        world.write(&format!("app/{file}.{extension}"), text);
    }
    world.write("app/deep.js", format!("{}deepest{}", "(function f() {\n".repeat(3000), "})\n".repeat(3000)));
    markers.push(("deepest".into(), "deep.js".into(), 3001));

    for (marker, path, line) in markers {
        let hit = world.json(&format!("-C app index search {marker}"), 0)["hits"][0].take();
        let has_line = (hit["startLine"].as_u64()..=hit["endLine"].as_u64()).contains(&Some(line));
        assert_eq!(hit["path"], path, "{marker} at {line}: {hit}");
        assert!(has_line, "{marker} at {line}: {hit}");
        assert!(hit["snippet"].to_string().contains(&marker), "{marker} at {line}: {hit}");
    }
}

#[test]
fn a_very_long_name_or_line_bloats_neither_the_index_nor_the_hits() {
    let world = World::with_app("start");
    world.write("app/a.go", format!("package a\nfunc (a {}) f(){{\n{}}}", "Tx".repeat(20_000), "x()\n".repeat(20_000)));
    world.write("app/b.js", "needle(1);".repeat(5000));
    assert_eq!(world.json("-C app index search needle", 0)["hits"].as_array().unwrap().len(), 1);
    assert!(world.json("-C app index clear", 0)["freedBytes"].as_u64().unwrap() < 2 << 20);
}
