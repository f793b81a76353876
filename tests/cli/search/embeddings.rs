//! Vectors from a server: consent, spending, and never paying twice.

use std::process::Stdio;

use serde_json::json;

use super::site::{Site, embed_with, found, inputs, reply, vectors};
use crate::world::{Running, World, until};

const GARAGE: &str = "start; put a.py 'def park(car):\n    return 1\n\ndef walk(dog):\n    return 2'";

fn garage(site: &Site) -> World {
    let world = World::with_app(GARAGE);
    embed_with(&world, site);
    world.write(".chime/env", "VOYAGE_API_KEY=pa-sesame\nOPENROUTER_API_KEY=or-sesame\nMY_KEY=my-sesame\n");
    world.sh(".", "chmod 600 .chime/env");
    world
}

#[test]
fn vectors_find_what_keywords_cannot_and_moved_code_keeps_them() {
    let site = Site::new(vectors);
    let world = garage(&site);
    world.json("-C app index search automobile", 1);
    let built = world.json("-C app index build --embeddings local", 0);
    assert_eq!(
        json!([built["embedded"], built["vectors"], built["model"], built["costUsd"]]),
        json!([4, "complete", "local:nomic-embed-text", 0.0])
    );
    let report = world.json("-C app index search automobile", 0);
    assert_eq!(
        (report["hits"].as_array().unwrap().len(), &report["hits"][0]["symbol"], &report["ranking"]),
        (1, &json!("park"), &json!("both"))
    );
    assert!(site.texts()[0].starts_with("search_document: ") && site.texts()[4] == "search_query: automobile");
    world.json("-C app index search automobile --ranking keywords", 1);
    world.sh("app", "rm a.py; chime index update; put lib/b.py 'def walk(dog):\n\treturn 2\ndef park(car):\n\treturn 1\ndef bark(): dog'");
    let partial = world.json("-C app index search bark", 0);
    assert_eq!((&partial["hits"][0]["symbol"], &partial["vectors"]), (&json!("bark"), &json!("partial")));
    assert!(partial["notices"][0].as_str().unwrap().contains("missing for 1 chunk"));
    assert_eq!(world.json("-C app index update", 0)["embedded"], 1);
    assert_eq!(found(&world, "hound"), ["lib/b.py"; 2]);
}

#[test]
fn no_code_goes_to_a_remote_provider_without_consent() {
    let (site, other) = (Site::new(vectors), Site::new(vectors));
    let world = garage(&site);
    world.sh("app", "put .env private; put b.py \"password = 'k8Jd92\"'mQx7Lp'\"' # private\"");
    let estimate = world.json("-C app index estimate --embeddings voyage", 0);
    assert_eq!(json!([estimate["chunksToEmbed"], estimate["tokens"], estimate["costUsd"]]), json!([4, 18, 2.16e-6]));
    for verb in ["build", "update", "watch"] {
        let refused = world.json(&format!("-C app index {verb} --embeddings voyage"), 5);
        assert_eq!(
            (&refused["estimate"]["tokens"], &refused["estimate"]["remote"]),
            (&json!(18), &json!(site.url("")))
        );
    }
    let run = world.chime("-C app index build --embeddings openrouter");
    assert!(
        run.stdout.contains("about 18 tokens for $") && run.stderr.contains("--embeddings openrouter --confirm"),
        "{}",
        run.snapshot()
    );
    world.json("-C app index search car --embeddings voyage", 0);
    world.json(r#"-C app tool call index_build --arguments '{"embeddings": "voyage"}'"#, 5);
    assert!(site.asked().is_empty());

    assert_eq!(world.json("-C app index build --embeddings voyage --confirm", 0)["costUsd"], 0.00048);
    world.sh("app", "put c.txt dog; chime index update; chime index search hound");
    let asked = site.asked();
    assert!(asked[0].head.contains("authorization: bearer pa-sesame") && !site.texts().concat().contains("private"));
    assert_eq!(
        Vec::from_iter(asked.iter().map(|it| it.body["input_type"].as_str().unwrap())),
        ["document", "document", "query"]
    );
    assert_eq!(world.json("cost --by project", 0)["totalUsd"], 0.00072);

    embed_with(&world, &other);
    world.sh("app", "put d.txt car");
    world.json("-C app index update", 5);
    assert_eq!(world.json("-C app index search dog", 0)["ranking"], "keywords");
    embed_with(&world, &site);
    world.json("-C app index build --embeddings openrouter", 5);
    world.shell("CHIME_INDEX_MODEL=dearer chime -C app index build --json").report(5);
    world.sh("app", "chime index build --embeddings none");
    world.json("-C app index build --embeddings voyage", 5);
    assert_eq!((site.asked().len(), other.asked().len()), (3, 0));
}

#[test]
fn the_caps_stop_a_build_and_leave_a_search_its_keywords() {
    let site = Site::new(vectors);
    let world = garage(&site);
    assert_eq!(world.error_code("-C app index build --embeddings voyage --confirm --max-cost 0", 6), "spending-cap");
    assert!(site.asked().is_empty());
    let hint = world.json("-C app index build --embeddings voyage --max-cost 0.5", 5)["error"]["hint"].take();
    assert_eq!(
        hint,
        format!(
            "run `chime index build --embeddings voyage --max-cost 0.5 --confirm --project {}/app`",
            world.home.display()
        )
    );
    world.sh("app", "chime index build --embeddings voyage --confirm; chime config set capHourUsd 0.0001");
    let report = world.json("-C app index search car", 0);
    assert!(report["ranking"] == "keywords" && report["notices"].to_string().contains("capHourUsd"), "{report}");
    assert_eq!(site.asked().len(), 1);
}

#[test]
fn a_change_of_model_asks_for_a_rebuild_and_a_failed_one_loses_nothing() {
    let site = Site::new(|asked| match asked.body["model"].as_str().unwrap() {
        "gone" => reply(404, "", r#"{"error": {"message": "model gone not found"}}"#),
        _ => vectors(asked),
    });
    let world = garage(&site);
    world.sh("app", "chime index build --embeddings local; chime config set index.model gone");
    let report = world.json("-C app index search car", 0);
    assert!(
        report["vectors"] == "other-model" && report["notices"].to_string().contains("chime index build"),
        "{report}"
    );
    assert_eq!(
        [world.error_code("-C app index update", 4), world.error_code("-C app index build", 4)],
        ["model-changed", "no-model"]
    );
    world.sh("app", "chime config unset index.model");
    assert_eq!(found(&world, "automobile"), ["a.py"]);
    world.sh("app", "chime config set index.model other");
    assert_eq!(world.json("-C app index build", 0)["embedded"], 4);
    world.sh("app", "chime index build --embeddings none");
    assert_eq!(world.json("-C app index search automobile", 1)["vectors"], "off");
    assert_eq!(world.json("-C app index build --embeddings local", 0)["embedded"], 0);
}

#[test]
fn a_killed_build_goes_on_where_it_was() {
    let site = Site::new(|asked| if asked.number == 2 { Vec::new() } else { vectors(asked) });
    let world = garage(&site);
    world.sh("app", "seq 100 | sed 's/.*/def f&(): pass/' > many.py");
    let build = "-C app index build --embeddings local";
    let running = Running(world.command("chime").args(build.split(' ')).stdout(Stdio::null()).spawn().unwrap());
    until(|| site.asked().len() == 2);
    drop(running);
    let left = 104 - inputs(&site.asked()[0]).len();
    assert_eq!(world.json("-C app index status", 0)["missingVectors"], left);
    assert_eq!(world.json("-C app index build", 0)["embedded"], left);
}

#[test]
fn two_builds_at_once_pay_once() {
    let site = Site::new(vectors);
    garage(&site).sh("app", "for n in 1 2 3; do chime index build --embeddings local & done; wait");
    assert_eq!(site.texts().len(), 4);
}

#[test]
fn a_server_may_be_busy_small_or_wrong() {
    let site = Site::new(|asked| match asked.body["model"].as_str().unwrap() {
        "busy" if asked.number == 1 => reply(429, "retry-after: 0\r\n", "{}"),
        "small" if inputs(asked).iter().any(|text| text.len() > 500) => reply(
            500,
            "",
            r#"{"error": {"message": "input is too large to process. increase the physical batch size"}}"#,
        ),
        "short" => reply(200, "", r#"{"data": [{"index": 0, "embedding": [1]}]}"#),
        "page" => reply(200, "", "<html>"),
        "locked" => reply(401, "", r#"{"error": {"message": "my-sesame is wrong"}}"#),
        "wider" if inputs(asked).len() == 1 => reply(200, "", r#"{"data": [{"embedding": [1, 0, 0, 0]}]}"#),
        _ => vectors(asked),
    });
    let world = garage(&site);
    assert_eq!(world.error_code("-C app index build --embeddings custom --confirm", 4), "no-model");
    world.sh("app", "seq 300 > long.txt; chime config set index.keyVariable MY_KEY");
    for (model, code) in [("busy", 0), ("small", 0), ("short", 3), ("page", 3), ("locked", 4), ("wider", 0)] {
        let run = world
            .shell(&format!("CHIME_INDEX_MODEL={model} chime -C app index build --embeddings custom --confirm --json"));
        assert_eq!(run.report(code)["vectors"] == "complete", code == 0, "{model}");
        assert!(!run.snapshot().contains("sesame") && site.asked().pop().unwrap().head.contains("bearer my-sesame"));
    }
    world.sh("app", "chime config set index.model wider; put new.txt");
    assert_eq!(world.error_code("-C app index update", 4), "model-changed");
    assert_eq!(world.json("-C app index search car", 0)["ranking"], "keywords");
}

#[test]
fn a_text_that_the_server_refuses_holds_up_no_other() {
    let site = Site::new(|asked| match asked.body["model"] == "picky" || inputs(asked).concat().contains("poison") {
        true => reply(400, "", r#"{"error": {"message": "no"}}"#),
        false => vectors(asked),
    });
    let world = garage(&site);
    world.sh("app", "seq 100 | sed 's/.*/def f&(): pass/' > many.py; put bad.txt poison");
    let report = world.json("-C app index build --embeddings local", 3);
    assert!(report["embedded"] == 104 && report["error"]["hint"].to_string().contains("bad.txt"), "{report}");
    let before = site.asked().len();
    assert_eq!(world.shell("CHIME_INDEX_MODEL=picky chime -C app index build --json").report(3)["embedded"], 0);
    assert!(site.asked().len() - before < 30);
}

#[test]
fn each_index_keeps_its_own_server_and_its_key_reaches_no_command() {
    let (site, world) = (Site::new(vectors), World::with_app(GARAGE));
    let once = format!(
        "export MINE=sesame CHIME_INDEX_KEY_VARIABLE=MINE CHIME_INDEX_MODEL=m CHIME_INDEX_ENDPOINT={}",
        site.url("")
    );
    world.sh("app", &format!("{once}; chime index build --embeddings custom --confirm"));
    assert_eq!(world.shell("MINE=sesame chime -C app index search automobile --json").report(0)["ranking"], "both");
    let echo = "chime shell --mode yolo 'echo is $MINE'";
    assert_eq!(world.sh("app", &format!("{once}; {echo}")), "is\n");
    assert_eq!(world.sh("app", &format!("chime config set index.keyVariable MINE >&2; MINE=sesame {echo}")), "is\n");
    assert_eq!(world.error_code("config set index.keyVariable sk-pasted", 2), "bad-setting");
}

#[test]
fn an_update_that_waited_for_a_rebuild_does_not_undo_it() {
    let gate = std::sync::Arc::new(std::sync::Barrier::new(2));
    let site = Site::new({
        let gate = gate.clone();
        move |asked| {
            (asked.number == 2).then(|| gate.wait());
            vectors(asked)
        }
    });
    let world = garage(&site);
    world.sh("app", "chime index build --embeddings local");
    let start = |line: &str| Running(world.command("sh").args(["-c", line]).stdout(Stdio::null()).spawn().unwrap());
    let _build = start("CHIME_INDEX_MODEL=new exec chime -C app index build");
    until(|| site.asked().len() == 2);
    let mut update = start("exec chime -C app index update 2> waiting");
    world.await_text("waiting");
    gate.wait();
    assert_eq!((update.0.wait().unwrap().code(), site.asked().len()), (Some(4), 2));
}
