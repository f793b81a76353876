use serde_json::json;

use super::site::{Asked, Site, reply};
use crate::world::{World, column};

const QUERY: &str = "a&b=c 数据";

/// All four, each strict about its own request. A key that is a status is answered with it.
fn back_ends(asked: &Asked) -> Vec<u8> {
    let url = url::Url::parse(&format!("http://a.invalid{}", asked.path)).unwrap();
    let has = |name: &str, value: &str| url.query_pairs().any(|pair| pair == (name.into(), value.into()));
    let header = |name: &str| asked.head.lines().find_map(|line| line.strip_prefix(name));
    let is_post = asked.head.starts_with("post") && asked.body["query"] == QUERY;
    let link = |more: serde_json::Value| {
        let mut link = json!({"title": "T", "url": "https://a.invalid/"});
        link.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!([link, link, link])
    };
    let (key, body) = match url.path() {
        "/brave/res/v1/web/search" if has("q", "nothing") => (Some("key"), json!({"type": "search"})),
        "/brave/res/v1/web/search" if has("q", QUERY) && has("count", "2") => (
            header("x-subscription-token: "),
            json!({"type": "search", "web": {"results": link(json!({"description": "<strong>x</strong> &amp; y"}))}}),
        ),
        "/tavily/search" if is_post && asked.body["max_results"] == 2 => {
            (header("authorization: bearer "), json!({"results": link(json!({"content": "x &\n y"}))}))
        }
        "/exa/search" if is_post && asked.body["numResults"] == 2 => {
            (header("x-api-key: "), json!({"results": link(json!({"highlights": ["x & y"], "text": null}))}))
        }
        "/searx/search" if has("q", QUERY) && has("format", "json") => {
            (Some("key"), json!({"results": link(json!({"content": "x & y"}))}))
        }
        _ => (None, json!({})),
    };
    reply(key.map_or(400, |key| key.trim_start_matches("sesame").parse().unwrap_or(200)), "", body.to_string())
}

#[test]
fn the_first_back_end_that_answers_is_used_and_named() {
    let (site, world) = (Site::new(back_ends), World::new());
    let bases = String::from_iter(
        ["BRAVE", "TAVILY", "EXA"]
            .map(|name| format!("{name}_BASE_URL={} ", site.url(&format!("/{}", name.to_lowercase())))),
    );
    let search = |keys: &str, words: &str| world.shell(&format!("{bases} {keys} chime web search {words} --limit 2"));
    let quoted = format!("'{QUERY}' --json");
    let spent = "BRAVE_API_KEY=sesame429 TAVILY_API_KEY=sesame432 EXA_API_KEY=sesame402";
    for (keys, backend, skipped) in [
        ("BRAVE_API_KEY=sesame TAVILY_API_KEY=sesame", "brave", &[][..]),
        ("EXA_API_KEY=sesame", "exa", &[]),
        ("BRAVE_API_KEY=sesame429 TAVILY_API_KEY=sesame EXA_API_KEY=sesame", "tavily", &["brave"]),
        (&format!("{spent} SEARXNG_URL={}", site.url("/searx/")), "searxng", &["brave", "tavily", "exa"]),
    ] {
        let run = search(keys, &quoted);
        let report = run.report(0);
        assert_eq!(
            (report["backend"].as_str().unwrap(), &column(&report["skipped"], "backend")[..]),
            (backend, skipped)
        );
        assert_eq!(column(&report["hits"], "snippet"), ["x & y"; 2]);
        assert!(!run.snapshot().contains("sesame"));
    }
    assert_eq!(search(spent, &quoted).report(3)["error"]["message"].to_string().matches("out of quota").count(), 3);
    assert_eq!(search("EXA_API_KEY=sesame401", &quoted).report(4)["error"]["code"], "no-credential");
    assert_eq!(search("", &quoted).report(4)["error"]["code"], "no-backend");
    let nothing = search("BRAVE_API_KEY=sesame", "nothing");
    assert_eq!((nothing.code, nothing.stdout.as_str()), (1, "nothing found by brave\n"));
}
