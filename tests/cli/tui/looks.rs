//! Tests the themes and the other `ui` settings.

use insta::assert_snapshot;
use serde_json::json;
use vt100::Color;

use super::pty::{DOWN, ENTER, ESC, Pty};
use crate::{
    chat::fake::Fake,
    code::fixtures::{project, script, shell},
    world::{World, column, wait_until},
};

#[test]
fn a_theme_colours_every_command_and_degrades_with_the_terminal() {
    let world = World::new();
    world.chime("config set ui.theme Dracula").assert().success();
    let error_with =
        |variables: &str| world.shell(&format!("{variables} chime --color always themes show nope")).stderr;
    assert!(error_with("COLORTERM=truecolor").starts_with("\x1b[38;2;255;85;85;1merror"));
    assert!(error_with("TERM=xterm-256color").starts_with("\x1b[38;5;203;1merror"));
    assert!(error_with("TERM=xterm").starts_with("\x1b[31;1merror"));
    assert!(world.chime("themes show nope").stderr.starts_with("error: "));
}

#[test]
fn there_are_dark_and_light_themes_and_the_user_can_add_one() {
    let world = World::new();
    let report = world.json("themes list", 0);
    let count = |wanted: &str| {
        report["themes"].as_array().unwrap().iter().filter(|theme| theme["appearance"] == wanted).count()
    };
    assert_eq!((count("dark"), count("light")), (10, 5));

    world.write(
        ".chime/themes/mine.json",
        "\u{feff}// Mine\r\n{\"extends\": \"nord\", \"colors\": {\"error\": \"Bright-Red\",}}",
    );
    let mine = world.json("themes show mine", 0);
    assert_eq!((&mine["colors"]["error"], &mine["colors"]["accent"]), (&json!("bright-red"), &json!("#88c0d0")));

    world.write("kit/themes/sea.json", r##"{"colors": {"accent": "#0077be"}}"##);
    world.chime("extensions add kit").assert().success();
    assert!(column(&world.json("themes list", 0)["themes"], "name").contains(&"sea"));
}

#[test]
fn a_bad_theme_is_named_and_never_saved_and_stops_no_command() {
    let world = World::new();
    assert_eq!(world.error_code("config set ui.theme drakula", 2), "unknown-theme");
    for (content, cause) in [
        (r#"{"colors": {"eror": "red"}}"#, "eror"),
        (r##"{"colors": {"error": "#12"}}"##, "#12"),
        (r#"{"colours": {}}"#, "colours"),
    ] {
        world.write(".chime/themes/bad.json", content);
        let run = world.chime("config set ui.theme bad");
        assert!(run.stderr.contains(cause) && run.stderr.contains("bad.json"), "{}", run.stderr);
    }
    assert!(!world.home.join(".chime/config.json").exists());

    let run = world.shell("CHIME_UI_THEME=bad chime --color always config get ui.banner");
    run.assert().success();
    assert!(run.stderr.contains("ui.theme"));
    assert_eq!(world.error_code("config set ui.status.items mode,weather", 2), "bad-setting");
}

#[test]
fn the_status_bar_follows_its_settings_and_drops_its_last_items_first() {
    let fake = project("start");
    let mut screens = String::new();
    for settings in [
        json!({"banner": "minimal", "prompt": "λ", "status": {"style": "powerline", "position": "above", "layout": "right"}}),
        json!({"banner": "none", "status": {"style": "rounded", "layout": "middle", "border": false, "items": ["folder", "mode"]}}),
    ] {
        fake.write(".chime/config.json", json!({"ui": settings}).to_string());
        screens += &Pty::start(&fake, "chime -C app code", 40).wait_until_idle("build").wait_for("backend").snapshot();
        screens += "\n=====\n";
    }
    assert_snapshot!(screens);
}

#[test]
fn the_settings_menu_previews_a_theme_and_saves_only_what_is_chosen() {
    let fake = Fake::with_script([]);
    let pty = Pty::start(&fake, "COLORTERM=truecolor chime chat", 60);
    pty.wait_for("context").enter("/settings").wait_for("→ ui.theme").press(ENTER).wait_for("→ auto").press("nord");
    wait_until(|| pty.cell_of("12 passed").fgcolor() == Color::Rgb(0xa3, 0xbe, 0x8c));
    pty.press(ESC).wait_for("→ ui.theme");
    assert_eq!(pty.cell_of("12 passed").fgcolor(), Color::Idx(2));

    pty.press(DOWN)
        .press(DOWN)
        .press(ENTER)
        .wait_for("→ ›")
        .press(DOWN)
        .wait_for("─\n>\n─")
        .press(ENTER)
        .wait_for("→ ui.prompt");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&fake.read(".chime/config.json")).unwrap(),
        json!({"ui.prompt": ">"})
    );
}

#[test]
fn plain_output_has_no_live_region_and_no_colour_keeps_it() {
    for (variable, is_plain) in [("CHIME_UI_PLAIN=on", true), ("TERM=dumb", true), ("NO_COLOR=1", false)] {
        let fake = project("start");
        script(&fake, &[&[shell("exit 3")]]);
        let pty = Pty::start(&fake, &format!("{variable} chime -C app code go --mode yolo"), 60);
        pty.wait_for("Done\n").wait_for("\nexit 0");
        assert_eq!(pty.text().contains("[chime] shell exit 3\n[chime]   exit 3"), is_plain);
        assert_eq!(pty.cell_of("exit 3").fgcolor(), Color::Default);
    }
}
