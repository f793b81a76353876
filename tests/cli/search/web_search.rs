//! Tests `chime web search` against mocks of its four backends.

use serde_json::{Value, json};

use super::mock_server::{MockServer, Request, reply};
use crate::world::{World, column};

const QUERY: &str = "a&b=c 数据";

/// Mocks Brave, Tavily, Exa and SearXNG. Each answers 400 unless the request has that backend's format. A key that ends
/// in a number, such as `sesame429`, is answered with that status.
fn mock_backends(request: &Request) -> Vec<u8> {
    let url = url::Url::parse(&format!("http://a.invalid{}", request.path)).unwrap();
    let has = |name: &str, value: &str| url.query_pairs().any(|pair| pair == (name.into(), value.into()));
    let header = |name: &str| request.head.lines().find_map(|line| line.strip_prefix(name));
    let is_post = request.head.starts_with("post") && request.body["query"] == QUERY;
    let three_hits = |extra_fields: Value| {
        let mut link = json!({"title": "T", "url": "https://a.invalid/"});
        link.as_object_mut().unwrap().extend(extra_fields.as_object().unwrap().clone());
        json!([link, link, link])
    };
    let (key, body) = match url.path() {
        "/brave/res/v1/web/search" if has("q", "nothing") => (Some("key"), json!({"type": "search"})),
        "/brave/res/v1/web/search" if has("q", QUERY) && has("count", "2") => {
            let results = three_hits(json!({"description": "<strong>x</strong> &amp; y"}));
            (header("x-subscription-token: "), json!({"type": "search", "web": {"results": results}}))
        }
        "/tavily/search" if is_post && request.body["max_results"] == 2 => {
            (header("authorization: bearer "), json!({"results": three_hits(json!({"content": "x &\n y"}))}))
        }
        "/exa/search" if is_post && request.body["numResults"] == 2 => {
            (header("x-api-key: "), json!({"results": three_hits(json!({"highlights": ["x & y"], "text": null}))}))
        }
        "/searx/search" if has("q", QUERY) && has("format", "json") => {
            (Some("key"), json!({"results": three_hits(json!({"content": "x & y"}))}))
        }
        _ => (None, json!({})),
    };
    let status = key.map_or(400, |key| key.trim_start_matches("sesame").parse().unwrap_or(200));
    reply(status, "", body.to_string())
}

#[test]
fn the_first_backend_that_answers_is_used_and_reported() {
    let site = MockServer::new(mock_backends);
    let world = World::new();
    let base_url = |name: &str| format!("{name}_BASE_URL={} ", site.url(&format!("/{}", name.to_lowercase())));
    let bases = ["BRAVE", "TAVILY", "EXA"].map(base_url).concat();
    let search = |keys: &str, words: &str| world.shell(&format!("{bases} {keys} chime web search {words} --limit 2"));
    let quoted = format!("'{QUERY}' --json");
    let exhausted_keys = "BRAVE_API_KEY=sesame429 TAVILY_API_KEY=sesame432 EXA_API_KEY=sesame402";
    for (keys, backend, skipped) in [
        ("BRAVE_API_KEY=sesame TAVILY_API_KEY=sesame", "brave", &[][..]),
        ("EXA_API_KEY=sesame", "exa", &[]),
        ("BRAVE_API_KEY=sesame429 TAVILY_API_KEY=sesame EXA_API_KEY=sesame", "tavily", &["brave"]),
        (&format!("{exhausted_keys} SEARXNG_URL={}", site.url("/searx/")), "searxng", &["brave", "tavily", "exa"]),
    ] {
        let run = search(keys, &quoted);
        let report = run.report(0);
        assert_eq!(report["backend"], backend);
        assert_eq!(column(&report["skipped"], "backend"), skipped);
        assert_eq!(column(&report["hits"], "snippet"), ["x & y"; 2]);
        assert!(!run.snapshot().contains("sesame"));
    }
    assert_eq!(
        search(exhausted_keys, &quoted).report(3)["error"]["message"].to_string().matches("out of quota").count(),
        3
    );
    assert_eq!(search("EXA_API_KEY=sesame401", &quoted).report(4)["error"]["code"], "no-credential");
    assert_eq!(search("", &quoted).report(4)["error"]["code"], "no-backend");
    let nothing = search("BRAVE_API_KEY=sesame", "nothing");
    assert_eq!(nothing.code, 1);
    assert_eq!(nothing.stdout.as_str(), "nothing found by brave\n");
}
