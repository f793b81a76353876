//! Tests keyword search in the code index: what it finds, what it skips, and that it is never stale.

use serde_json::{Value, json};

use super::mock_server::search_paths;
use crate::{
    code::fixtures::{project, reports, turn},
    world::{SeededRng, World, column},
};

const NO_HITS: [&str; 0] = [];

fn sorted(mut paths: Vec<String>) -> Vec<String> {
    paths.sort();
    paths
}

#[test]
fn a_search_works_before_any_build_and_writes_nothing_in_the_project() {
    let world = World::with_app(
        "start; put src/net.rs 'use std::io;

/// Tries again.
pub fn retryUpload(times: u8) {
    send()
}'",
    );
    let project_fingerprint = || {
        let mut files = world.fingerprint();
        files.retain(|path, _| path.starts_with(world.home.join("app")));
        files
    };
    let before = project_fingerprint();
    let mut report = world.json("-C app/src index search retrying uploads", 0);
    assert!(report["hits"][0]["score"].take().as_f64().unwrap() > 0.0);
    let snippet = "/// Tries again.\npub fn retryUpload(times: u8) {\n    send()\n}";
    let hit = json!({
        "path": "src/net.rs",
        "startLine": 3,
        "endLine": 6,
        "symbol": "retryUpload",
        "score": null,
        "snippet": snippet,
        "snippetLine": 3,
    });
    assert_eq!(report["hits"], json!([hit]));
    assert_eq!(report["ranking"], "keywords");
    assert_eq!(report["vectors"], "missing");

    let run = world.chime("-C app index search retry_upload");
    assert!(run.stdout.starts_with("src/net.rs:3-6  retryUpload\n  3  /// Tries again.\n"), "{}", run.snapshot());
    assert!(run.stderr.contains("vectors are missing"));
    assert!(run.stderr.contains("chime index build"));
    assert_eq!(project_fingerprint(), before);
    assert_eq!(world.run_script(".", "find .chime -perm /077"), "");
    assert_eq!(world.error_code("index search x", 2), "no-selection");
}

#[test]
fn definitions_rank_above_uses_and_tests_rank_below_source() {
    let world = World::with_app(
        "start
        put a_use.py 'def main():\n    load_config(load_config(load_config()))'
        put tests/config.py 'def test_load_config():\n    assert load_config() == load_config()'
        put inline.rs '#[cfg(test)]\nmod tests {\n    fn works() { load_config(); load_config(); load_config(); load_config() }\n}'
        put z_def.py 'def load_config(path, mode, encoding, errors):\n    return open(path, mode, encoding, errors).read()'",
    );
    for query in ["load_config", "loadConfig", "'load config'"] {
        assert_eq!(search_paths(&world, query)[..2], ["z_def.py", "a_use.py"], "{query}");
    }
    world.run_script("app", "for n in $(seq 20); do put many/$n.txt config; done");
    assert_eq!(search_paths(&world, "config").len(), 8);
    assert_eq!(search_paths(&world, "config --limit 11").len(), 11);
}

#[test]
fn any_text_is_a_valid_query() {
    let world = World::with_app("start; put a.py '# 连接数据库\nx = 1'; put b.txt 'near and not'");
    for query in [
        "\"",
        "*",
        "a\"b",
        "(",
        "-x",
        "col:",
        "^",
        "{names}:x",
        "'; DROP TABLE files",
        "\u{1b}[2J",
        "🙂",
        &"long ".repeat(9000),
    ] {
        let run = world.run(world.command("chime").args(["-C", "app", "index", "search", query]));
        assert!(run.code <= 1, "{query}: {}", run.snapshot());
    }
    assert_eq!(search_paths(&world, "数据库"), ["a.py"]);
    assert_eq!(search_paths(&world, "'NEAR AND NOT'"), ["b.txt"]);
    assert_eq!(world.error_code("-C app index search ' '", 2), "usage");
}

#[test]
fn after_random_changes_the_index_gives_the_same_results_as_a_new_one() {
    let world = World::with_app("start");
    let mut rng = SeededRng(8);
    let words = ["alpha", "gamma", "delta", "omega"];
    for round in 0..25 {
        let mut random_path = || format!("{}{}.py", rng.pick(&["", "src/"]), rng.below(4));
        let path = random_path();
        let new_path = random_path();
        let text = format!("{}def {}():\n    {}", "\n".repeat(rng.below(2)), rng.pick(&words), rng.pick(&words));
        let change = match rng.below(6) {
            0 => format!("rm -f {path}"),
            1 => format!("mv {path} {new_path} || true"),
            2 => format!("put .indexignore {path}"),
            // The fixed time simulates an editor or rsync that keeps a file's size and modification time.
            _ => format!("put {path} '{text}'; touch -t 202001010000 {path}"),
        };
        world.run_script("app", &change);
        let search = |home: &str| {
            world.shell(&format!("CHIME_HOME=~/{home} chime -C app index search {} --json", words[round % 4])).stdout
        };
        assert_eq!(search("kept"), search(&format!("new{round}")), "{round}: {change}");
    }
}

#[test]
fn skipped_files_are_never_found_and_are_counted_by_reason() {
    let world = World::with_app(
        r#"start; put ok.txt needle; put secrets.rs 'let password = needle(token2_from_the_store);'; put .env.example 'NEEDLE_KEY='
        put .gitignore 'out/\n*.log\n!kept.log'; sed -i.bak 's/\\n/\n/g' .gitignore; rm .gitignore.bak
        put .git/info/exclude mine; git config core.excludesFile ~/personal; put ~/personal theirs
        put src/.indexignore '*.gen'; put .contextignore docs/
        for file in out/a a.log kept.log mine theirs src/a.gen docs/a web/node_modules/a .env id_rsa a.pem credentials.json yarn.lock; do put $file needle; done
        put clone/a needle; git -C clone init -q; put ~/elsewhere needle; ln -s ~/elsewhere link; mkfifo pipe
        printf 'needle\0' > blob; (echo needle; head -c 786426 /dev/zero | tr '\0' ' ') > over; head -c 786432 over > fits
        put aws.py "needle = 'AKIA""Q7X2M4N8P1R5T9V3'"; put db.yml "needle:
  password: ""k8Jd92mQx7Lp"; put url.go "// needle postgres://app:""k8Jd92mQx7Lp@db.corp.net/x"
        put key.js "needle('-----BEGIN ""PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n')""#,
    );
    assert_eq!(
        sorted(search_paths(&world, "needle --limit 50")),
        [".env.example", "fits", "kept.log", "ok.txt", "secrets.rs"]
    );

    let counts = |status: Value| {
        let describe = |row: &Value| format!("{} {}+{}", row["reason"].as_str().unwrap(), row["files"], row["folders"]);
        status["leftOut"].as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(", ")
    };
    let expected = "gitignore 3+1, indexignore 1+0, contextignore 0+1, excluded-folder 0+1, nested-repository 0+1, \
        secret 8+0, binary 1+0, too-large 1+0, generated 1+0, link 1+0, unreadable 1+0";
    assert_eq!(counts(world.json("-C app index status", 0)), expected);
    assert_eq!(world.chime("-C app index status --paths").stdout.matches("\nsecret ").count(), 8);

    world.run_script(
        "app",
        "echo \"token: 'ghp_\"'a1B2c3D4e5F6g7H8i9J0'\"'\" >> ok.txt; chime config set index.maxFileSize 1K",
    );
    world.run_script("app", "chime config set index.excludeFolders /src");
    assert_eq!(
        sorted(search_paths(&world, "needle two")),
        [".env.example", "kept.log", "secrets.rs", "web/node_modules/a"]
    );
}

#[test]
fn a_project_in_a_subfolder_follows_the_ignore_rules_of_its_repository() {
    let world = World::with_app("start; put .gitignore /web/out; put web/out/a needle; put web/b needle; put c needle");
    world.register(json!([{"name": "site", "path": "app/web"}]));
    assert_eq!(search_paths(&world, "needle --project site"), ["b"]);
    assert_eq!(search_paths(&world, "needle --project ./web/out"), NO_HITS);
    assert_eq!(
        world.json("-C app index search needle --path web/out/a", 1)["notices"][0],
        "web/out/ is left out (gitignore)"
    );
    assert_eq!(world.error_code("index search needle --project siet", 2), "unknown-project");
}

#[test]
fn results_do_not_depend_on_encoding_or_line_endings() {
    let text = "# café\n\ndef crème():\n    pass\n";
    let utf16 =
        |text: &str| -> Vec<u8> { format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect() };
    type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encoders: [Encoder; 6] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.chars().map(|c| c as u8).collect(),
        &utf16,
    ];
    let answers = encoders.map(|encode| {
        let world = World::with_app("start; put b.py crème");
        for (name, text) in [("a.py", text), (".indexignore", "b.py\nc\n"), (".index_tag", "été\n")] {
            world.write(&format!("app/{name}"), encode(text));
        }
        world.json("-C app index search creme --include-tag été", 0)["hits"].take()
    });
    assert_eq!(column(&answers[0], "symbol"), ["crème"]);
    assert_eq!(answers[0][0]["startLine"], 3);
    assert!(answers.iter().all(|hits| *hits == answers[0]), "{answers:?}");
}

#[test]
fn tags_and_paths_narrow_a_search_before_it_ranks() {
    let world = World::with_app(
        "start; for n in $(seq 12); do put old/deep/$n.txt 'needle needle'; done; put old/.index_tag '\"Legacy\", v1; # why'
        put older/a.md 'a needle in more words'; put api/a.rs 'a needle in more words'; : > api/.index_tag",
    );
    assert_eq!(search_paths(&world, "needle --include-tag api --limit 1"), ["api/a.rs"]);
    assert_eq!(sorted(search_paths(&world, "needle --exclude-tag LEGACY")), ["api/a.rs", "older/a.md"]);
    assert_eq!(search_paths(&world, "needle --include-tag api,v1 --exclude-tag legacy"), ["api/a.rs"]);
    assert_eq!(search_paths(&world, "needle --path old/ --limit 99").len(), 12);
    assert_eq!(search_paths(&world, "needle --path '*.md'"), ["older/a.md"]);
    assert_eq!(search_paths(&world, "needle --path ~/app/older/a.md"), ["older/a.md"]);
    assert_eq!(column(&world.json("-C app/api index search needle --path .", 0)["hits"], "path"), ["api/a.rs"]);
    assert_eq!(search_paths(&world, "needle --path nowhere"), NO_HITS);

    let report = world.json("-C app index search needle --include-tag legacyy", 2);
    assert!(report["error"]["hint"].to_string().contains("`legacy`"));
    let tags = world.json("-C app index tags", 0)["tags"].take();
    assert_eq!(column(&tags, "name"), ["api", "legacy", "v1"]);
    assert_eq!(tags[1], json!({"name": "legacy", "folders": ["old"], "files": 12}));
    world.run_script("app", "mv old/.index_tag older");
    assert_eq!(search_paths(&world, "needle --include-tag v1"), ["older/a.md"]);
}

#[test]
fn search_all_covers_every_indexed_project_and_survives_a_missing_or_damaged_one() {
    let world = World::new();
    world.json("index search needle --all", 2);
    for name in ["a", "b", "c"] {
        world.run_script(name, "start; put n.txt needle");
    }
    world.run_script(".", "chime index search one --project a; chime -C c index status; chime -C b index build --embeddings none; put a/m.txt needle");
    let projects = |code| {
        let hits = world.json("index search needle --all", code)["hits"].take();
        column(&hits, "project").iter().map(|root| root.rsplit('/').next().unwrap()).collect::<String>()
    };
    assert_eq!(projects(0).chars().filter(|name| *name == 'a').count(), 2);
    let damaged = world.json("-C a index status", 0)["path"].take();
    std::fs::write(damaged.as_str().unwrap(), "x".repeat(5000)).unwrap();
    assert_eq!(projects(3), "b");
    assert!(world.json("-C a index search needle", 2)["error"]["hint"].to_string().contains("chime index clear"));
    world.run_script(".", "chime -C a index clear; chime -C a index search needle; rm -rf b");
    assert_eq!(projects(0), "aa");
    for (project, is_cleared) in [("./b", true), ("a", true), ("a", false)] {
        assert_eq!(world.json(&format!("index clear --project {project}"), 0)["cleared"], is_cleared);
    }
}

#[test]
fn concurrent_searches_each_find_every_file() {
    let world = World::with_app("start; for n in $(seq 100); do put f$n.txt needle; done");
    let script =
        "for n in $(seq 8); do chime index search needle --limit 200 --json > ~/out$n & done; wait; cat ~/out*";
    assert_eq!(world.run_script("app", script).matches("startLine").count(), 800);
}

#[test]
fn the_coding_toolset_includes_search_and_a_model_searches_only_permitted_projects() {
    let fake = project("start; put src/a.py 'def needle(): pass'; put ~/other/b.txt needle");
    let search = |project: Value| ("index_search", json!({"query": "needle", "project": project}));
    turn(&fake, "", &[&[search(Value::Null), search(json!("~/other"))]], 5);
    assert_eq!(reports(&fake)[0]["hits"][0]["symbol"], "needle");
    assert_eq!(reports(&fake)[1]["hits"], Value::Null);
    let body = fake.last().body;
    assert!(column(&body["tools"], "name").contains(&"index_search"));

    let as_tool = r#"-C app tool call index_search --arguments '{"query": "needle", "project": "~/other"}'"#;
    fake.json(as_tool, 5);
    fake.json("-C other index search needle", 0);
    fake.json(as_tool, 5);
    fake.json("-C other index build --embeddings none", 0);
    fake.json(as_tool, 0);

    fake.register(json!([{"name": "app", "path": "app"}]));
    let served = crate::mcp::fixtures::HttpServer::new(&fake, "");
    for (tool, arguments) in [
        ("index_search", json!({"query": "needle", "project": "app"})),
        ("index_search", json!({"query": "needle", "all": true})),
        ("wiki_list", json!({})),
        ("web_search", json!({"query": "x"})),
        ("web_fetch", json!({"url": fake.url})),
    ] {
        assert!(served.call_tool(tool, arguments).to_string().contains("a caller over HTTP may not"), "{tool}");
    }
}
