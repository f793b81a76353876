//! Tests `chime schedule`. The tests in `colima/schedule.rs` check the file formats with the real parsers.

use serde_json::json;

use crate::{chat::fake::Fake, world::column};

const UNIT: &str = ".config/systemd/user/chime-run.service";

#[test]
fn the_scheduled_job_needs_a_stored_credential_and_inherits_spending_caps_but_no_secrets() {
    let fake = Fake::with_script([]);
    fake.write("bin/systemctl", "#!/bin/sh\n");
    fake.run_script(".", "chmod +x bin/systemctl");
    let shell_variables =
        "ANTHROPIC_API_KEY=sk-only-here CHIME_CAP_RUN_USD=0.5 HTTPS_PROXY=http://me:hunter2@127.0.0.1:9";
    let install = |extra_variables: &str, code| {
        fake.shell(&format!(
            "{shell_variables} {extra_variables} chime schedule install --every 2h --scheduler systemd --json"
        ))
        .report(code)
    };
    fake.with_keys(&[]);
    assert_eq!(install("", 4)["error"]["code"], "no-backend");
    fake.with_keys(&["GEMINI"]);
    assert_eq!(install("CHIME_BACKEND=anthropic", 4)["error"]["code"], "no-credential");
    assert!(!fake.home.join(UNIT).exists());

    assert_eq!(install("", 0)["command"][1], "run");
    let unit = fake.read(UNIT);
    assert!(unit.contains("Environment=CHIME_CAP_RUN_USD=0.5\n"));
    assert!(!unit.contains("sk-only"));
    assert!(!unit.contains("hunter2"));
    assert_eq!(column(&fake.json("schedule --scheduler systemd", 0)["files"], "text")[0], unit);
    let later = "CHIME_NOW=2026-03-04T17:00:00Z chime briefing --json";
    assert_eq!(fake.shell(later).report(1)["signals"][4]["level"], "red");
    assert_eq!(fake.json("schedule remove --scheduler systemd", 0)["removed"], json!(true));
    fake.shell(later).report(0);
    assert!(fake.received().is_empty());
}

#[test]
fn a_launchd_job_is_installed_with_a_warning_of_the_projects_that_macos_guards() {
    let fake = Fake::with_script([]);
    fake.run_script(
        ".",
        "put bin/launchctl '#!/bin/sh'; chmod +x bin/launchctl; git init -q Documents/a; git init -q b",
    );
    fake.register(serde_json::json!([{"name": "a", "path": "Documents/a"}, {"name": "b", "path": "b"}]));
    let run = fake.chime("schedule install --scheduler launchd");
    assert_eq!(run.code, 0, "{}", run.snapshot());
    let warning = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(warning.contains("/Documents/a; move each elsewhere"), "{warning}");
    assert!(!warning.contains("/b,"), "{warning}");
}
