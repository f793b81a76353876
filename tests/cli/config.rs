//! Tests `chime config` and where settings come from.

use insta::assert_snapshot;

use crate::world::World;

const CONFIG_FILE: &str = ".chime/config.json";

#[test]
fn an_existing_file_keeps_its_comments_and_unknown_keys() {
    let world = World::new();
    let before = "{\n  // paid by work\n  \"backend\": \"vertex\",\n  \"project\": \"p\",\n  \"location\": \"l\",\n  \"handoffDir\": \"/h\",\n  \"theme\": 1\n}\n";
    world.write(CONFIG_FILE, before);
    world.json("config set checkJobs 2", 0);
    assert_snapshot!(world.shell("CHIME_CHECK_JOBS=3 CHIME_CHEK_TIMEOUT=1 chime config").snapshot());
    world.json("config unset checkJobs", 0);
    assert_eq!(world.read(CONFIG_FILE), before);
}

#[test]
fn a_flag_overrides_a_variable_which_overrides_the_file() {
    let world = World::with_app("start; put .chime.json '{\"check\": [\"sleep\", \"0.3\"]}'");
    world.json("config set checkTimeout 1ms", 0);
    assert_eq!(world.only_project("check app", 1)["result"], "timeout");
    world.shell("CHIME_CHECK_TIMEOUT=5m chime check app --json").report(0);
    world.shell("CHIME_CHECK_TIMEOUT=5m chime check app --timeout 1ms --json").report(1);
}

#[test]
fn bad_values_are_refused_and_check_finds_them() {
    let world = World::new();
    assert_eq!(world.error_code("config set checkTimeout soon", 2), "bad-setting");
    assert_eq!(world.error_code("config get checkTimout", 2), "unknown-setting");
    assert!(!world.home.join(CONFIG_FILE).exists());
    world.json("config check", 0);
    world.write(CONFIG_FILE, r#"{"checkJobs": 0}"#);
    assert!(world.json("config check", 1)["problems"][0]["message"].as_str().unwrap().contains("checkJobs"));
}

#[test]
fn chime_home_moves_every_file() {
    let world = World::with_app("start");
    world.run_script(".", "export CHIME_HOME=~/moved; chime config set checkJobs 2; chime projects add app");
    assert!(world.read("moved/config.json").contains("checkJobs"));
    assert!(world.read("moved/projects.json").contains("app"));
    assert!(!world.home.join(".chime").exists());
}

#[test]
fn the_password_in_a_url_is_never_shown() {
    let script = "export CHIME_SEARXNG_URL=http://me:sesame@a.invalid; chime config set web.searxngUrl http://me:sesame@b.invalid
        chime config list; chime config check; chime config set index.endpoint ftp://me:sesame@c.invalid";
    let shown = World::new().shell(script).snapshot();
    assert!(!shown.contains("sesame"), "{shown}");
    for host in ["a", "b", "c"] {
        assert!(shown.contains(&format!("//{host}.invalid")), "{shown}");
    }
}
