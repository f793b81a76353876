//! Tests the order of a search's hits.

use super::mock_server::search_paths;
use crate::world::World;

#[test]
fn a_bare_symbol_finds_its_definition_first_in_its_exact_case() {
    let world = World::with_app(
        "start
        put session.py 'def session():\n    return Session(Session(), Session())'
        put uses.js 'const Session = require(\"./Session\")'
        put deep/er/models.rb 'class Session\n  def open(path, mode, flags)\n  end\nend'
        put open.go 'package a\nfunc open() { open(); open() }'
        put tests/fakes.kt 'class FakeClock'
        put fake_clock.kt 'fun now() = FakeClock(FakeClock())'",
    );
    for (query, expected) in [
        ("Session", "deep/er/models.rb"),
        ("session", "session.py"),
        ("'`Session`'", "deep/er/models.rb"),
        ("Session.open", "deep/er/models.rb"),
        ("'Session#open()'", "deep/er/models.rb"),
        ("open", "open.go"),
        ("FakeClock", "tests/fakes.kt"),
    ] {
        assert_eq!(search_paths(&world, query)[0], expected, "{query}");
    }
}

#[test]
fn a_definition_is_found_where_macros_or_new_syntax_defeat_the_grammar() {
    let world = World::with_app(
        "start
        put a.hpp 'BEGIN_NAMESPACE\nTEMPLATE_DECLARATION\nclass LIB_API basic_cart : public base<ARGS> {\n  PRIVATE_UNLESS_TESTED:\n  int a() {}\n  int b() {}\n};'
        put basic_cart.hpp 'class basic_cart;\nbasic_cart copy(basic_cart cart) { return basic_cart(cart); }'
        put a.kt 'fun f(a: Any) = when (a) {\n    is Int if a > 0 -> 1\n    is Long if a > 0 -> {\n    }\n}\n\nopen class IntColumn : Column() {\n}'
        put IntColumn.kt 'fun make() = IntColumn(IntColumn())'",
    );
    assert_eq!(search_paths(&world, "basic_cart")[0], "a.hpp");
    assert_eq!(search_paths(&world, "IntColumn")[0], "a.kt");
}

#[test]
fn a_file_that_is_named_for_the_subject_wins_over_one_that_mentions_it_more() {
    let world = World::with_app(
        "start; for n in $(seq 9); do put other$n.py 'def other(): pass'; done
        put cookie/index.js 'function keep(a, b) { return store(a, b) }'
        put router.py 'def find(table, path): return table.get(path)'
        put app.py 'def main(table, path): return path.get(path)'
        put main.js 'function run(a, cookies) { return store(store(cookies)) }'",
    );
    assert_eq!(search_paths(&world, "path"), ["app.py", "router.py"]);
    assert_eq!(search_paths(&world, "routing a path"), ["router.py", "app.py"]);
    assert_eq!(search_paths(&world, "store cookies"), ["cookie/index.js", "main.js"]);
}

#[test]
fn source_ranks_above_examples_tests_and_documents_with_the_same_words() {
    let world = World::with_app(
        "start; for path in java/example/a.go _examples/b.go AppTests/c.go CHANGES; do put $path '// needle in a haystack'; done",
    );
    assert_eq!(
        search_paths(&world, "needle haystack"),
        ["java/example/a.go", "_examples/b.go", "AppTests/c.go", "CHANGES"]
    );
    assert_eq!(search_paths(&world, "needle haystack tests")[0], "AppTests/c.go");
}
