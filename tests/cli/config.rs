use insta::assert_snapshot;

use crate::world::World;

const FILE: &str = ".chime/config.json";

#[test]
fn an_existing_file_keeps_its_comments_and_unknown_keys() {
    let world = World::new();
    let before = "{\n  // paid by work\n  \"backend\": \"vertex\",\n  \"project\": \"p\",\n  \"location\": \"l\",\n  \"handoffDir\": \"/h\",\n  \"theme\": 1\n}\n";
    world.write(FILE, before);
    world.json("config set checkJobs 2", 0);
    assert_snapshot!(world.shell("CHIME_CHECK_JOBS=3 CHIME_CHEK_TIMEOUT=1 chime config").snapshot());
    world.json("config unset checkJobs", 0);
    assert_eq!(world.read(FILE), before);
}

#[test]
fn flag_beats_variable_beats_file() {
    let world = World::with_app("start; put .chime.json '{\"check\": [\"sleep\", \"0.3\"]}'");
    world.json("config set checkTimeout 1ms", 0);
    assert_eq!(world.only("check app", 1)["result"], "timeout");
    world.shell("CHIME_CHECK_TIMEOUT=5m chime check app --json").report(0);
    world.shell("CHIME_CHECK_TIMEOUT=5m chime check app --timeout 1ms --json").report(1);
}

#[test]
fn bad_values_are_refused_and_check_finds_them() {
    let world = World::new();
    assert_eq!(world.error_code("config set checkTimeout soon", 2), "bad-setting");
    assert_eq!(world.error_code("config get checkTimout", 2), "unknown-setting");
    assert!(!world.home.join(FILE).exists());
    world.json("config check", 0);
    world.write(FILE, r#"{"checkJobs": 0}"#);
    assert!(world.json("config check", 1)["problems"][0]["message"].as_str().unwrap().contains("checkJobs"));
}

#[test]
fn chime_home_moves_every_file() {
    let world = World::with_app("start");
    world.sh(".", "export CHIME_HOME=~/moved; chime config set checkJobs 2; chime projects add app");
    assert!(world.read("moved/config.json").contains("checkJobs") && world.read("moved/projects.json").contains("app"));
    assert!(!world.home.join(".chime").exists());
}

#[test]
fn the_password_in_an_address_is_never_shown() {
    let lines = "export CHIME_SEARXNG_URL=http://me:sesame@a.invalid; chime config set web.searxngUrl http://me:sesame@b.invalid
        chime config list; chime config check; chime config set index.endpoint ftp://me:sesame@c.invalid";
    let shown = World::new().shell(lines).snapshot();
    assert!(
        !shown.contains("sesame") && ["a", "b", "c"].iter().all(|host| shown.contains(&format!("//{host}.invalid"))),
        "{shown}"
    );
}
