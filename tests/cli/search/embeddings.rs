//! Tests embeddings that come from a server: consent, spending caps, and that no chunk is paid for twice.

use std::{
    process::Stdio,
    sync::{Arc, Barrier},
};

use serde_json::json;

use super::mock_server::{MockServer, embed_with, embedding_inputs, fake_embeddings, reply, search_paths};
use crate::world::{ChildGuard, World, wait_until};

/// Sets up a project with one function for each meaning that the fake embedding provider knows.
const CAR_AND_DOG_PROJECT: &str = "start; put a.py 'def park(car):\n    return 1\n\ndef walk(dog):\n    return 2'";

/// Creates the sample project, with API keys for the remote providers and `site` as their endpoint.
fn project_using(site: &MockServer) -> World {
    let world = World::with_app(CAR_AND_DOG_PROJECT);
    embed_with(&world, site);
    world.write(".chime/env", "VOYAGE_API_KEY=pa-sesame\nOPENROUTER_API_KEY=or-sesame\nMY_KEY=my-sesame\n");
    world.run_script(".", "chmod 600 .chime/env");
    world
}

#[test]
fn vectors_find_what_keywords_cannot_and_moved_code_keeps_them() {
    let site = MockServer::new(fake_embeddings);
    let world = project_using(&site);
    world.json("-C app index search automobile", 1);
    let built = world.json("-C app index build --embeddings local", 0);
    assert_eq!(built["embedded"], 4);
    assert_eq!(built["vectors"], "complete");
    assert_eq!(built["model"], "local:nomic-embed-text");
    assert_eq!(built["costUsd"], json!(0.0));

    let report = world.json("-C app index search automobile", 0);
    assert_eq!(report["hits"].as_array().unwrap().len(), 1);
    assert_eq!(report["hits"][0]["symbol"], "park");
    assert_eq!(report["ranking"], "both");
    assert!(site.embedded_texts()[0].starts_with("search_document: "));
    assert_eq!(site.embedded_texts()[4], "search_query: automobile");
    world.json("-C app index search automobile --ranking keywords", 1);

    world.run_script("app", "rm a.py; chime index update; put lib/b.py 'def walk(dog):\n\treturn 2\ndef park(car):\n\treturn 1\ndef bark(): dog'");
    let partial = world.json("-C app index search bark", 0);
    assert_eq!(partial["hits"][0]["symbol"], "bark");
    assert_eq!(partial["vectors"], "partial");
    assert!(partial["notices"][0].as_str().unwrap().contains("missing for 1 chunk"));
    assert_eq!(world.json("-C app index update", 0)["embedded"], 1);
    assert_eq!(search_paths(&world, "hound"), ["lib/b.py"; 2]);
}

#[test]
fn no_code_goes_to_a_remote_provider_without_consent() {
    let site = MockServer::new(fake_embeddings);
    let other = MockServer::new(fake_embeddings);
    let world = project_using(&site);
    world.run_script("app", "put .env private; put b.py \"password = 'k8Jd92\"'mQx7Lp'\"' # private\"");
    let estimate = world.json("-C app index estimate --embeddings voyage", 0);
    assert_eq!(estimate["chunksToEmbed"], 4);
    assert_eq!(estimate["tokens"], 18);
    assert_eq!(estimate["costUsd"], 2.16e-6);
    for verb in ["build", "update", "watch"] {
        let refused = world.json(&format!("-C app index {verb} --embeddings voyage"), 5);
        assert_eq!(refused["estimate"]["tokens"], 18);
        assert_eq!(refused["estimate"]["remote"], json!(site.url("")));
    }
    let run = world.chime("-C app index build --embeddings openrouter");
    assert!(run.stdout.contains("about 18 tokens for $"), "{}", run.snapshot());
    assert!(run.stderr.contains("--embeddings openrouter --confirm"), "{}", run.snapshot());
    world.json("-C app index search car --embeddings voyage", 0);
    world.json(r#"-C app tool call index_build --arguments '{"embeddings": "voyage"}'"#, 5);
    assert!(site.requests().is_empty());

    assert_eq!(world.json("-C app index build --embeddings voyage --confirm", 0)["costUsd"], 0.00048);
    world.run_script("app", "put c.txt dog; chime index update; chime index search hound");
    let requests = site.requests();
    assert!(requests[0].head.contains("authorization: bearer pa-sesame"));
    assert!(!site.embedded_texts().concat().contains("private"));
    let input_types: Vec<&str> = requests.iter().map(|request| request.body["input_type"].as_str().unwrap()).collect();
    assert_eq!(input_types, ["document", "document", "query"]);
    assert_eq!(world.json("cost --by project", 0)["totalUsd"], 0.00072);

    embed_with(&world, &other);
    world.run_script("app", "put d.txt car");
    world.json("-C app index update", 5);
    assert_eq!(world.json("-C app index search dog", 0)["ranking"], "keywords");
    embed_with(&world, &site);
    world.json("-C app index build --embeddings openrouter", 5);
    world.shell("CHIME_INDEX_MODEL=dearer chime -C app index build --json").report(5);
    world.run_script("app", "chime index build --embeddings none");
    world.json("-C app index build --embeddings voyage", 5);
    assert_eq!(site.requests().len(), 3);
    assert_eq!(other.requests().len(), 0);
}

#[test]
fn a_spending_cap_stops_a_build_and_makes_a_search_fall_back_to_keywords() {
    let site = MockServer::new(fake_embeddings);
    let world = project_using(&site);
    assert_eq!(world.error_code("-C app index build --embeddings voyage --confirm --max-cost 0", 6), "spending-cap");
    assert!(site.requests().is_empty());
    let hint = world.json("-C app index build --embeddings voyage --max-cost 0.5", 5)["error"]["hint"].take();
    assert_eq!(
        hint,
        format!(
            "run `chime index build --embeddings voyage --max-cost 0.5 --confirm --project {}/app`",
            world.home.display()
        )
    );
    world.run_script("app", "chime index build --embeddings voyage --confirm; chime config set capHourUsd 0.0001");
    let report = world.json("-C app index search car", 0);
    assert_eq!(report["ranking"], "keywords", "{report}");
    assert!(report["notices"].to_string().contains("capHourUsd"), "{report}");
    assert_eq!(site.requests().len(), 1);
}

#[test]
fn a_change_of_model_asks_for_a_rebuild_and_a_failed_one_loses_nothing() {
    let site = MockServer::new(|request| match request.body["model"].as_str().unwrap() {
        "gone" => reply(404, "", r#"{"error": {"message": "model gone not found"}}"#),
        _ => fake_embeddings(request),
    });
    let world = project_using(&site);
    world.run_script("app", "chime index build --embeddings local; chime config set index.model gone");
    let report = world.json("-C app index search car", 0);
    assert_eq!(report["vectors"], "other-model", "{report}");
    assert!(report["notices"].to_string().contains("chime index build"), "{report}");
    assert_eq!(world.error_code("-C app index update", 4), "model-changed");
    assert_eq!(world.error_code("-C app index build", 4), "no-model");
    world.run_script("app", "chime config unset index.model");
    assert_eq!(search_paths(&world, "automobile"), ["a.py"]);
    world.run_script("app", "chime config set index.model other");
    assert_eq!(world.json("-C app index build", 0)["embedded"], 4);
    world.run_script("app", "chime index build --embeddings none");
    assert_eq!(world.json("-C app index search automobile", 1)["vectors"], "off");
    assert_eq!(world.json("-C app index build --embeddings local", 0)["embedded"], 0);
}

#[test]
fn a_killed_build_resumes_where_it_stopped() {
    let site = MockServer::new(|request| if request.number == 2 { Vec::new() } else { fake_embeddings(request) });
    let world = project_using(&site);
    world.run_script("app", "seq 100 | sed 's/.*/def f&(): pass/' > many.py");
    let build = "-C app index build --embeddings local";
    let running = ChildGuard(world.command("chime").args(build.split(' ')).stdout(Stdio::null()).spawn().unwrap());
    wait_until(|| site.requests().len() == 2);
    drop(running);
    let remaining = 104 - embedding_inputs(&site.requests()[0]).len();
    assert_eq!(world.json("-C app index status", 0)["missingVectors"], remaining);
    assert_eq!(world.json("-C app index build", 0)["embedded"], remaining);
}

#[test]
fn concurrent_builds_embed_each_chunk_once() {
    let site = MockServer::new(fake_embeddings);
    project_using(&site).run_script("app", "for n in 1 2 3; do chime index build --embeddings local & done; wait");
    assert_eq!(site.embedded_texts().len(), 4);
}

#[test]
fn rate_limits_size_limits_and_bad_responses_from_the_server_are_handled() {
    let site = MockServer::new(|request| match request.body["model"].as_str().unwrap() {
        "busy" if request.number == 1 => reply(429, "retry-after: 0\r\n", "{}"),
        "small" if embedding_inputs(request).iter().any(|text| text.len() > 500) => reply(
            500,
            "",
            r#"{"error": {"message": "input is too large to process. increase the physical batch size"}}"#,
        ),
        "short" => reply(200, "", r#"{"data": [{"index": 0, "embedding": [1]}]}"#),
        "page" => reply(200, "", "<html>"),
        "locked" => reply(401, "", r#"{"error": {"message": "my-sesame is wrong"}}"#),
        "wider" if embedding_inputs(request).len() == 1 => reply(200, "", r#"{"data": [{"embedding": [1, 0, 0, 0]}]}"#),
        _ => fake_embeddings(request),
    });
    let world = project_using(&site);
    assert_eq!(world.error_code("-C app index build --embeddings custom --confirm", 4), "no-model");
    world.run_script("app", "seq 300 > long.txt; chime config set index.keyVariable MY_KEY");
    for (model, code) in [("busy", 0), ("small", 0), ("short", 3), ("page", 3), ("locked", 4), ("wider", 0)] {
        let run = world
            .shell(&format!("CHIME_INDEX_MODEL={model} chime -C app index build --embeddings custom --confirm --json"));
        assert_eq!(run.report(code)["vectors"] == "complete", code == 0, "{model}");
        assert!(!run.snapshot().contains("sesame"));
        assert!(site.requests().pop().unwrap().head.contains("bearer my-sesame"));
    }
    world.run_script("app", "chime config set index.model wider; put new.txt");
    assert_eq!(world.error_code("-C app index update", 4), "model-changed");
    assert_eq!(world.json("-C app index search car", 0)["ranking"], "keywords");
}

#[test]
fn a_voyage_account_with_no_card_fails_at_once_and_keeps_what_is_embedded() {
    let site = MockServer::new(|request| match request.number {
        2 | 3 => reply(429, "", r#"{"detail": "You have not yet added your payment method in the billing page"}"#),
        _ => fake_embeddings(request),
    });
    let world = project_using(&site);
    world.run_script("app", "seq 100 | sed 's/.*/def f&(): pass/' > many.py");
    let report = world.json("-C app index build --embeddings voyage --confirm", 3);
    assert_eq!(site.requests().len(), 2);
    assert_eq!(report["embedded"], 48);
    assert_eq!(report["error"]["code"], "provider-failed");
    let hint = report["error"]["hint"].as_str().unwrap();
    assert!(hint.contains("add a card"), "{hint}");
    assert!(hint.contains("--embeddings builtin"), "{hint}");

    assert_eq!(world.json("-C app index search car", 0)["ranking"], "keywords");
    assert_eq!(world.json("-C app index build", 0)["embedded"], 104 - 48);
}

#[test]
fn a_rate_limit_is_waited_out_for_over_a_minute_and_ctrl_c_ends_the_wait() {
    // The first five refusals ask for no wait, so that the test reaches the longest wait without sleeping.
    for last_refusal in [reply(429, "", "{}"), reply(200, "", r#"{"error": {"code": 429, "message": "slow down"}}"#)] {
        let site = MockServer::new(move |request| match request.number {
            ..=5 => reply(429, "retry-after: 0\r\n", "{}"),
            _ => last_refusal.clone(),
        });
        let world = project_using(&site);
        world.write("stderr", "");
        let line = "exec chime -C app index build --embeddings voyage --confirm 2> stderr";
        let mut build = ChildGuard(world.command("sh").args(["-c", line]).stdout(Stdio::null()).spawn().unwrap());
        wait_until(|| world.read("stderr").contains("trying again in 64.0 s"));

        world.run_script(".", &format!("kill -INT {}", build.0.id()));
        assert_eq!(build.0.wait().unwrap().code(), Some(130));
        assert_eq!(site.requests().len(), 6);
    }
}

#[test]
fn a_rate_limit_gets_more_retries_than_an_outage_and_both_end() {
    for (status, requests) in [(429, 7), (503, 5)] {
        let site = MockServer::new(move |_| reply(status, "retry-after: 0\r\n", "{}"));
        let world = project_using(&site);
        assert_eq!(world.error_code("-C app index build --embeddings voyage --confirm", 3), "provider-failed");
        assert_eq!(site.requests().len(), requests, "{status}");
    }
}

#[test]
fn a_text_that_the_server_refuses_does_not_block_the_others() {
    let site = MockServer::new(|request| {
        let is_refused = request.body["model"] == "picky" || embedding_inputs(request).concat().contains("poison");
        if is_refused { reply(400, "", r#"{"error": {"message": "no"}}"#) } else { fake_embeddings(request) }
    });
    let world = project_using(&site);
    world.run_script("app", "seq 100 | sed 's/.*/def f&(): pass/' > many.py; put bad.txt poison");
    let report = world.json("-C app index build --embeddings local", 3);
    assert_eq!(report["embedded"], 104, "{report}");
    assert!(report["error"]["hint"].to_string().contains("bad.txt"), "{report}");
    let before = site.requests().len();
    assert_eq!(world.shell("CHIME_INDEX_MODEL=picky chime -C app index build --json").report(3)["embedded"], 0);
    assert!(site.requests().len() - before < 30);
}

#[test]
fn each_index_keeps_its_own_server_and_its_key_reaches_no_command() {
    let site = MockServer::new(fake_embeddings);
    let world = World::with_app(CAR_AND_DOG_PROJECT);
    let exports = format!(
        "export MINE=sesame CHIME_INDEX_KEY_VARIABLE=MINE CHIME_INDEX_MODEL=m CHIME_INDEX_ENDPOINT={}",
        site.url("")
    );
    world.run_script("app", &format!("{exports}; chime index build --embeddings custom --confirm"));
    assert_eq!(world.shell("MINE=sesame chime -C app index search automobile --json").report(0)["ranking"], "both");
    let echo = "chime shell --mode yolo 'echo is $MINE'";
    assert_eq!(world.run_script("app", &format!("{exports}; {echo}")), "is\n");
    assert_eq!(
        world.run_script("app", &format!("chime config set index.keyVariable MINE >&2; MINE=sesame {echo}")),
        "is\n"
    );
    assert_eq!(world.error_code("config set index.keyVariable sk-pasted", 2), "bad-setting");
}

#[test]
fn an_update_that_waited_for_a_rebuild_does_not_undo_it() {
    let barrier = Arc::new(Barrier::new(2));
    let site = MockServer::new({
        let barrier = barrier.clone();
        move |request| {
            if request.number == 2 {
                barrier.wait();
            }
            fake_embeddings(request)
        }
    });
    let world = project_using(&site);
    world.run_script("app", "chime index build --embeddings local");
    let start = |line: &str| ChildGuard(world.command("sh").args(["-c", line]).stdout(Stdio::null()).spawn().unwrap());
    let _build = start("CHIME_INDEX_MODEL=new exec chime -C app index build");
    wait_until(|| site.requests().len() == 2);
    let mut update = start("exec chime -C app index update 2> waiting");
    world.await_text("waiting");
    barrier.wait();
    assert_eq!(update.0.wait().unwrap().code(), Some(4));
    assert_eq!(site.requests().len(), 2);
}

#[test]
fn another_clone_or_worktree_embeds_only_what_differs() {
    let site = MockServer::new(fake_embeddings);
    let world = project_using(&site);
    world.run_script("app", "git add .; git commit -qm more; git worktree add -q ../tree; git clone -q . ../clone");
    world.run_script("tree", "put b.py 'def bark(): dog'");
    let build = |project: &str| world.json(&format!("-C {project} index build --embeddings local"), 0);
    let first = build("app")["embedded"].as_u64().unwrap();

    world.write(".chime/index/damaged.db", "x".repeat(5000));
    assert_eq!(world.json("-C tree index estimate --embeddings local", 0)["chunksToEmbed"], 1);
    let second = build("tree");
    assert_eq!([&second["embedded"], &second["missingVectors"]], [1, 0]);
    assert_eq!(site.embedded_texts().len() as u64, first + 1);
    assert_eq!(world.json("-C tree index search automobile", 0)["hits"][0]["symbol"], "park");

    // Another server may have another model under the same name.
    let other = MockServer::new(fake_embeddings);
    embed_with(&world, &other);
    assert_eq!(build("clone")["embedded"], first);
}

#[test]
fn an_index_in_format_version_1_keeps_its_vectors() {
    let site = MockServer::new(fake_embeddings);
    let world = project_using(&site);
    world.json("-C app index build --embeddings local", 0);
    let path = world.json("-C app index status", 0)["path"].take();
    let downgrade = "ALTER TABLE chunks DROP names; PRAGMA user_version = 1";
    rusqlite::Connection::open(path.as_str().unwrap()).unwrap().execute_batch(downgrade).unwrap();

    let report = world.json("-C app index search automobile", 0);
    assert_eq!([&report["hits"][0]["symbol"], &report["vectors"]], ["park", "complete"]);
}
