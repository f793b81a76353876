//! Tests `chime colima schedule`. A test has no login session, so `systemctl` and `launchctl` are fakes. The
//! generated files are checked with the real parsers.

use serde_json::{Value, json};

use super::fixtures::{ColimaFixture, expect_error};
use crate::world::{CHIME, column};

const UNITS: &str = ".config/systemd/user/chime-colima-work-clean";
const LAUNCH_AGENT: &str = "Library/LaunchAgents/chime-colima-work-clean.plist";
const AWKWARD_FOLDER: &str = r#"/a b/100% "$HOME" \n & <é>"#;

/// Installs a fake `systemctl` and `launchctl`, which log their arguments to `~/scheduler-calls` and fail if `~/refuse`
/// exists.
fn with_fake_schedulers() -> ColimaFixture {
    let colima = ColimaFixture::stopped("work");
    for program in ["systemctl", "launchctl"] {
        colima.write(
            &format!("bin/{program}"),
            "#!/bin/sh\necho \"$*\" >> ~/scheduler-calls\n[ ! -e ~/refuse ] || { echo no session >&2; exit 1; }\n",
        );
    }
    colima.run_script(".", "chmod +x bin/*");
    colima
}

#[test]
fn a_systemd_timer_is_installed_shown_replaced_and_removed() {
    let colima = with_fake_schedulers();
    let schedule = |line: &str, code| colima.json(&format!("colima schedule {line} -p work --scheduler systemd"), code);
    let preview = schedule("", 0);
    assert_eq!(preview["installed"], false);
    assert!(!colima.home.join(".config").exists());
    assert_eq!(schedule("install", 0)["files"], preview["files"]);
    assert_eq!(
        colima.read("scheduler-calls"),
        "--user daemon-reload\n--user enable --now chime-colima-work-clean.timer\n"
    );
    assert!(colima.read(&format!("{UNITS}.service")).contains(" colima clean --profile work\n"));
    assert!(colima.read(&format!("{UNITS}.timer")).contains("OnCalendar=*-*-* 03:00:00\nPersistent=true"));

    assert_eq!(schedule("install --every 90m", 0)["when"], "every 90m");
    let shown = schedule("show", 0);
    assert_eq!(shown["active"], true);
    assert!(column(&shown["files"], "text")[1].contains("OnUnitActiveSec=5400s"));

    colima.write("refuse", "");
    assert!(expect_error(&schedule("install --at 9:05", 4), "no-scheduler").contains("no session"));
    assert_eq!(schedule("show", 0)["files"], shown["files"]);
    assert_eq!(schedule("remove", 0)["removed"], true);
    assert_eq!(schedule("remove", 0)["removed"], false);
    schedule("install", 4);
    assert_eq!(colima.run_script(".", "ls -A .config/systemd/user"), "");
}

#[test]
fn a_launch_agent_is_loaded_and_unloaded() {
    let colima = with_fake_schedulers();
    colima.shell("umask 0; chime colima schedule install -p work --scheduler launchd --at 23:59 --json").report(0);
    assert!(colima.run_script(".", &format!("ls -l {LAUNCH_AGENT}; test -d .chime/logs")).starts_with("-rw-r--r--"));
    colima.json("colima schedule remove -p work --scheduler launchd", 0);
    let domain = format!("gui/{}", colima.run_script(".", "id -u").trim());
    let bootout = format!("bootout {domain}/chime-colima-work-clean\n");
    let home = colima.home.display();
    assert_eq!(colima.read("scheduler-calls"), format!("{bootout}bootstrap {domain} {home}/{LAUNCH_AGENT}\n{bootout}"));
    assert!(!colima.home.join(LAUNCH_AGENT).exists());
}

#[test]
fn a_bad_time_installs_nothing_and_an_unknown_profile_warns() {
    let colima = with_fake_schedulers();
    for timing in
        ["--at 24:00", "--at 3", "--at 3:5", "--at 3:00pm", "--every 5", "--every often", "--at 03:00 --every 1h"]
    {
        assert_eq!(colima.error_code(&format!("colima schedule install {timing}"), 2), "usage", "{timing}");
    }
    expect_error(
        &colima.shell("LIMA_HOME='/a\nExecStart=/bin/false' chime colima schedule install --json").report(2),
        "bad-setting",
    );
    assert!(!colima.home.join("scheduler-calls").exists());
    assert!(colima.chime("colima schedule install -p wrok").stderr.contains("did you mean `work`"));
}

#[test]
#[ignore = "needs systemd-analyze and Python"]
fn the_real_parsers_read_back_values_with_special_characters() {
    let colima = with_fake_schedulers();
    let program = colima.home.join("odd $x 5%/chime");
    colima.run_script(".", &format!("mkdir 'odd $x 5%'; cp {CHIME} '{}'", program.display()));
    for timing in [["--at", "7:30"], ["--every", "2h"]] {
        for scheduler in ["systemd", "launchd"] {
            let mut install = colima.command(program.to_str().unwrap());
            install
                .args(["colima", "schedule", "install", "-p", "work", "--json", "--scheduler", scheduler])
                .args(timing);
            colima.run(install.env("LIMA_HOME", AWKWARD_FOLDER)).report(0);
        }
        let verify = format!("XDG_RUNTIME_DIR=$HOME systemd-analyze --user verify {UNITS}.service {UNITS}.timer 2>&1");
        assert_eq!(colima.run_script(".", &verify), "");
        let debug_log = colima.run_script(".", &format!("SYSTEMD_LOG_LEVEL=debug {verify}"));
        assert!(debug_log.contains(&format!("Environment: LIMA_HOME={AWKWARD_FOLDER}\n")));

        let plist_to_json = format!(
            "/usr/bin/python3 -c 'import json, plistlib; print(json.dumps(plistlib.load(open(\"{LAUNCH_AGENT}\", \"rb\"))))'"
        );
        let agent: Value = serde_json::from_str(&colima.run_script(".", &plist_to_json)).unwrap();
        assert_eq!(agent["ProgramArguments"], json!([program, "colima", "clean", "--profile", "work"]));
        assert_eq!(agent["EnvironmentVariables"]["LIMA_HOME"], AWKWARD_FOLDER);
        match timing[0] {
            "--at" => assert_eq!(agent["StartCalendarInterval"], json!({"Hour": 7, "Minute": 30})),
            _ => assert_eq!(agent["StartInterval"], 7200),
        }
    }
}
