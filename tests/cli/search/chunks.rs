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
        ("a.txt", "def f():\n    pass\ndef g():\n    pass\n", "1-4 -"),
    ] {
        assert_eq!(chunks(name, text), expected, "{name}");
    }
}

/// Fails with every case whose chunks are not the expected ones.
fn assert_chunks(cases: &[(&str, &str, &str)]) {
    let actual: Vec<_> = cases.iter().map(|(name, text, _)| (*name, chunks(name, text))).collect();
    let expected: Vec<_> = cases.iter().map(|(name, _, expected)| (*name, (*expected).to_owned())).collect();
    assert_eq!(actual, expected);
}

#[test]
fn each_grammar_finds_types_and_their_members_with_their_comments() {
    assert_chunks(&[
        (
            "a.rb",
            "module Shop\n  # Doc.\n  class Cart < Base\n    # Doc.\n    def empty?\n    end\n\n    class << self\n      def load\n      end\n    end\n  end\nend\n",
            "1-1 Shop, 2-3 Shop.Cart, 4-6 Cart.empty?, 8-8 Shop.Cart, 9-10 Cart.load, 11-12 Shop.Cart, 13-13 Shop",
        ),
        (
            "A.java",
            "package a;\n\n/** Doc. */\n@Deprecated\nclass Cart {\n  /** Doc. */\n  @Override\n  int size() {\n  }\n  enum Kind {\n    A;\n    void run() {}\n  }\n}\n",
            "1-1 -, 3-5 Cart, 6-9 Cart.size, 10-11 Cart.Kind, 12-12 Kind.run",
        ),
        (
            "a.c",
            "#ifdef A\n/* Doc. */\nstatic char *name(int a) {\n}\n#endif\ntypedef struct {\n  int a;\n} cart_t;\nstruct item {\n  int b;\n};\n",
            "1-1 -, 2-4 name, 5-5 -, 6-8 cart_t, 9-11 item",
        ),
        (
            "a.hpp",
            "namespace shop {\n// Doc.\ntemplate <class T>\nclass Cart {\n  T &get() {}\n};\nint *Cart::put(int a) {\n}\n}\n",
            "1-1 shop, 2-4 Cart, 5-5 Cart::get, 7-8 Cart::put",
        ),
        (
            "A.cs",
            "namespace Shop;\n\n/// Doc.\n[Sealed]\nclass Cart\n{\n#if A\n    /// Doc.\n    int Size() => 1;\n#endif\n}\nrecord Item(int A);\n",
            "1-1 -, 3-7 Cart, 8-9 Cart.Size, 10-11 Cart, 12-12 Item",
        ),
        (
            "a.php",
            "<?php\n/** Doc. */\nfinal class Cart\n{\n    /** Doc. */\n    public function size() {\n    }\n}\nfunction total() {}\n",
            "1-1 -, 2-4 Cart, 5-7 Cart::size, 9-9 total",
        ),
        (
            "a.swift",
            "/// Doc.\nstruct Cart {\n    /// Doc.\n    func size() -> Int {\n    }\n}\nextension Cart {\n    func pay() {}\n}\nprotocol Item {}\n",
            "1-2 Cart, 3-5 Cart.size, 7-7 Cart, 8-8 Cart.pay, 10-10 Item",
        ),
        (
            "a.kt",
            "/** Doc. */\nclass Cart(val a: Int) {\n    /** Doc. */\n    fun size(): Int {\n        return 1\n    }\n    companion object {\n        fun load() = 1\n    }\n}\nobject Shop\n",
            "1-2 Cart, 3-6 Cart.size, 7-7 Cart, 8-8 Cart.load, 11-11 Shop",
        ),
    ]);
}

#[test]
fn a_doc_comment_stays_with_its_definition_across_a_blank_line_and_a_heading_does_not() {
    assert_chunks(&[
        ("a.js", "/**\n * Doc.\n */\n\napp.set = function set() {\n}\n", "1-6 app.set"),
        ("b.js", "// Helpers\n\nCart.prototype.size = function () {\n}\n", "1-1 -, 3-4 Cart.size"),
        ("a.c", "/*\n * Licence.\n */\n\nint f() {}\n/*\n * Doc.\n */\n\nint g() {}\n", "1-3 -, 5-5 f, 6-10 g"),
        ("a.rb", "# Doc.\nsig { void }\ndef f\nend\n", "1-4 f"),
        ("c.js", "/** Licence. */\n\n/** Doc. */\nfunction f() {}\n", "1-1 -, 3-4 f"),
        ("a.py", "class A:\n    # Doc.\n    def m(self):\n        pass\n", "1-1 A, 2-4 A.m"),
    ]);
}

#[test]
fn patterns_find_definitions_where_there_is_no_grammar() {
    assert_chunks(&[
        (
            "a.ex",
            "defmodule Shop.Cart do\n  @doc \"\"\"\n  Doc.\n\n      def example do\n  \"\"\"\n  @spec size(\n    t\n  ) :: t\n  def size([]), do: 0\n\n  def size(a) do\n    1\n  end\n\n  defp pay!(a), do: a\nend\n",
            "1-1 Shop.Cart, 2-14 Cart.size, 16-16 Cart.pay!, 17-17 Shop.Cart",
        ),
        (
            "a.scala",
            "/**\n * Doc.\n */\nfinal case class Cart(a: Int) {\n  private[shop] def size: Int =\n    1\n}\n",
            "1-4 Cart, 5-6 Cart.size",
        ),
        ("a.lua", "--- Doc.\nfunction M.size(a)\n  return 1\nend\nM.pay = function()\nend\n", "1-4 M.size, 5-6 M.pay"),
        ("a.hs", "data Cart = Cart\n\n-- | Doc.\nsize :: Cart -> Int\nsize _ = 1\n", "1-1 Cart, 3-5 size"),
        ("a.zig", "pub const Cart = struct {\n    pub fn size() u8 {\n    }\n};\n", "1-1 Cart, 2-3 Cart.size"),
        ("deploy", "#!/bin/sh\n\n# Doc.\nupload() {\n  true\n}\nupload\n", "1-1 -, 3-6 upload, 7-7 -"),
    ]);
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
    // Long lines make some of the files look minified.
    let world = World::with_app("start; chime config set index.includeFiles '*'");
    let mut rng = SeededRng(3);
    let long_line = "é ".repeat(1500);
    let pieces = [
        "fn ", "def ", "class ", "func ", "impl A ", "const ", "x = ", "() ", "{", "}", ":", "\n", "\n", "\n    ",
        "// ", "\"", "=>", "\n\n", &long_line,
    ];
    let extensions =
        ["rs", "py", "js", "ts", "go", "txt", "rb", "java", "c", "hpp", "cs", "php", "swift", "kt", "ex", "hs"];
    let mut markers = Vec::new();
    for (file, extension) in extensions.iter().chain(&extensions[..6]).enumerate() {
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
    world.write("app/b.ts", "needle(1);".repeat(5000));
    assert_eq!(world.json("-C app index search needle", 0)["hits"].as_array().unwrap().len(), 1);
    assert!(world.json("-C app index clear", 0)["freedBytes"].as_u64().unwrap() < 2 << 20);
}
