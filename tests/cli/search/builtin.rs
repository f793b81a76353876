//! Tests the built-in embedding model, which runs inside chime's process.
#![cfg(feature = "builtin-embeddings")]

use serde_json::json;

use super::mock_server::{MockServer, redirect, reply, search_paths};
use crate::world::World;

#[test]
fn a_failed_download_leaves_no_model_files_and_keyword_search_still_works() {
    let site = MockServer::new(
        |request| if request.path == "/cdn" { reply(200, "", "not the model") } else { redirect("/cdn") },
    );
    let world = World::with_app("start");
    let chime = |line: &str| world.shell(&format!("HF_ENDPOINT={} chime -C app --json index {line}", site.url("")));
    assert_eq!(chime("estimate").report(0)["downloadBytes"], 91_100_496);
    assert_eq!(chime("update").report(0)["vectors"], "missing");
    chime("search one").report(0);
    assert!(site.requests().is_empty());
    assert!(chime("build").report(3)["error"]["message"].to_string().contains("wrong checksum"));
    assert!(site.requests()[0].path.starts_with("/sentence-transformers/all-MiniLM-L6-v2/resolve/"));
    assert_eq!(world.run_script(".", "ls -A .chime/models/all-MiniLM-L6-v2"), "");
    assert_eq!(search_paths(&world, "one"), ["a.txt"]);
}

#[test]
fn offline_nothing_is_requested_and_a_damaged_cache_is_not_used() {
    let site = MockServer::new(|_| reply(404, "", ""));
    let world = World::with_app("start");
    world.write(
        ".cache/huggingface/hub/models--sentence-transformers--all-MiniLM-L6-v2/snapshots/a/config.json",
        [b' '; 612],
    );
    let build = |variables: &str| {
        world.shell(&format!("HF_ENDPOINT={} {variables} chime -C app --json index build", site.url("")))
    };
    for variables in ["HF_HUB_OFFLINE=1", "TRANSFORMERS_OFFLINE=Yes"] {
        assert!(build(variables).report(4)["error"]["message"].to_string().contains("_OFFLINE forbids a download"));
    }
    assert!(site.requests().is_empty());
    assert!(!world.home.join(".chime/models/all-MiniLM-L6-v2/config.json").exists());
    build("HF_HUB_OFFLINE=0 TRANSFORMERS_OFFLINE=1").report(3);
    assert_eq!(site.requests().len(), 1);
}

#[test]
fn a_model_folder_without_a_valid_model_gets_a_specific_error() {
    let world = World::with_app("start; mkdir ~/model; chime config set index.modelDir ~/model");
    let build_error = || world.json("-C app index build", 4)["error"]["message"].to_string();
    assert!(build_error().contains("no config.json"));
    let config = json!({
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "max_position_embeddings": 9,
        "layer_norm_eps": 0,
        "hidden_act": "gelu",
    });
    world.write("model/config.json", config.to_string());
    world.run_script("model", "put vocab.txt; put model.safetensors 'version https://git-lfs.github.com/spec/v1'");
    assert!(build_error().contains("not in the safetensors format"));
}

#[test]
#[ignore = "downloads the model"]
fn the_model_is_downloaded_once_and_finds_code_by_its_meaning() {
    let world = World::with_app(
        "git init -q; put a.py 'def verify_password(user, attempt):\n    return hash(attempt) == user.digest'
        put b.py 'def resize_image(photo, width):\n    return photo.scale(width)'",
    );
    let network_variables = ["SSL_CERT_FILE", "SSL_CERT_DIR", "HF_ENDPOINT", "HTTPS_PROXY", "https_proxy"];
    let inherited = network_variables.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let first = world.run(world.command("chime").envs(inherited).args(["-C", "app", "index", "build", "--json"]));
    assert_eq!(first.report(0)["embedded"], 2);
    assert!(first.stderr.contains("downloading"));
    assert_eq!(world.chime("-C app index build").stderr, "");
    assert_eq!(search_paths(&world, "check login credentials")[0], "a.py");
    assert_eq!(search_paths(&world, "make a picture smaller")[0], "b.py");
    world.json("-C app index search zqxjvk", 1);

    // The hub's clients keep each file as a link from a folder that is named for the revision.
    let fill_cache = "snapshot=hf/hub/models--sentence-transformers--all-MiniLM-L6-v2/snapshots/any; mkdir -p $snapshot
        mv .chime/models/all-MiniLM-L6-v2 blobs; ln -s ~/blobs/* $snapshot";
    world.run_script(".", fill_cache);
    let offline = |verb: &str| world.shell(&format!("HF_HOME=~/hf HF_HUB_OFFLINE=1 chime -C app --json index {verb}"));
    assert_eq!(offline("estimate").report(0)["downloadBytes"], 0);
    assert_eq!(offline("build").report(0)["vectors"], "complete");

    world.run_script("app", "mv ~/.chime/models/all-MiniLM-L6-v2 ~/copy; chime config set index.modelDir ~/copy");
    world.run_script("app", "put c.py 'def send_invoice(customer):\n    mail(customer, total_due)'");
    let report = world.json("-C app index search billing payment", 0);
    assert_eq!(report["hits"][0]["path"], "c.py");
    assert_eq!(report["vectors"], "complete");
}
