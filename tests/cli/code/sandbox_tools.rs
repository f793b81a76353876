//! Tests that a project's own tools work in the sandbox: its venv, git's filters and the package managers.

use serde_json::json;

use super::fixtures::{project, results, shell, turn};

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn the_projects_venv_is_activated_for_a_models_command() {
    let fake = project("start; /usr/bin/python3 -m venv --without-pip .venv");
    turn(&fake, "", &[&[shell("python3 -c 'import sys; print(sys.prefix)'; echo $VIRTUAL_ENV")]], 0);
    let venv = fake.home.join("app/.venv");
    assert_eq!(results(&fake)[0], format!("{0}\n{0}", venv.display()));
}

#[test]
#[ignore = "needs bubblewrap and git-lfs"]
fn git_status_and_diff_work_with_git_lfs() {
    let fake = project(
        "start; git lfs install --local; git lfs track '*.bin'; put big.bin old; git add -A; git commit -qm lfs; put big.bin new",
    );
    let before = fake.run_script("app", "find .git/lfs | sort");
    assert_eq!(
        fake.json(
            "-C app shell 'git status --short && git diff --name-only && git show HEAD:big.bin | git lfs smudge'",
            0
        )["stdout"],
        " M big.bin\nbig.bin\nold\n"
    );
    assert_eq!(fake.run_script("app", "find .git/lfs | sort"), before);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_package_manager_gets_its_registry_and_a_cache_but_no_credential() {
    let fake = project("start");
    let maven = "<settings><servers><server><id>x</id><password>hunter2</password></server></servers>\n\
                 <mirrors><mirror><url>https://me:hunter2@maven.example/</url></mirror></mirrors><gpg.passphrase>hunter2</gpg.passphrase><properties><sonar.login><![CDATA[hunter2]]></sonar.login></properties></settings>";
    fake.write(".m2/settings.xml", maven);
    fake.write(".gradle/gradle.properties", "org.gradle.caching=true\nnexusLogin=hunter2\n");
    fake.write(".yarnrc.yml", "npmAuthToken: hunter2\nnpmScopes:\n  acme:\n    npmAuthToken: hunter2\n    npmRegistryServer: https://yarn.example\n");
    fake.write(".npmrc", "registry=https://npm.example\n_authToken=hunter2\n");
    fake.write(".config/pip/pip.conf", "[global]\nindex-url = https://me:hunter2@pip.example/\n");
    let command = r#"cat ~/.npmrc ~/.config/pip/pip.conf ~/.m2/settings.xml ~/.gradle/gradle.properties ~/.yarnrc.yml
        for folder in "${GRADLE_USER_HOME:-$HOME/.gradle}" "${MAVEN_USER_HOME:-$HOME/.m2}" "$pnpm_config_store_dir" "$NUGET_PACKAGES"; do
            mkdir -p "$folder/new" || exit 1
        done"#;
    turn(&fake, "", &[&[shell(command)]], 0);

    let result = &results(&fake)[0];
    assert!(!result.contains("hunter2") && !result.contains("Exit code"), "{result}");
    for kept in [
        "maven.example",
        "npm.example",
        "https://pip.example",
        "org.gradle.caching=true",
        "npmScopes:\n  acme:\n    npmRegistryServer: https://yarn.example",
    ] {
        assert!(result.contains(kept), "{kept}: {result}");
    }
    assert_eq!(fake.run_script(".", "ls .m2 .gradle"), ".gradle:\ngradle.properties\n\n.m2:\nsettings.xml\n");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_command_can_read_this_sessions_cut_output_and_no_other_sessions() {
    let fake = project("start; put ~/.chime/outputs/other.txt 4242");
    turn(&fake, "", &[&[shell("seq 9000")], &[shell("grep -hx 4242 ~/.chime/outputs/*.txt")]], 0);
    assert!(!results(&fake)[0].contains("\n4242\n"));
    assert_eq!(results(&fake)[1], "4242");
}

#[test]
fn nothing_runs_outside_the_sandbox_without_a_person_to_agree() {
    let fake = project("start");
    for mode in ["build", "plan"] {
        turn(
            &fake,
            &format!("--mode {mode}"),
            &[&[("shell", json!({"command": "touch ~/outside", "outside": true}))]],
            5,
        );
    }
    assert!(!fake.home.join("outside").exists());
}
