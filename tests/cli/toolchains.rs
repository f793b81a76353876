//! Tests that each toolchain is recognised, with its version, its build output and its CI set-up.

use serde_json::json;

use crate::world::{World, column};

/// Each toolchain's name, manifest and manifest text, the version in that text, and a file of build output.
const SAMPLES: [(&str, &str, &str, Option<&str>, &str); 9] = [
    (
        "maven",
        "pom.xml",
        "<project><parent><version>9</version></parent><version>1.2</version></project>",
        Some("1.2"),
        "target/classes/A.class",
    ),
    ("gradle", "build.gradle.kts", "version = \"1.2\"", Some("1.2"), "build/classes/A.class"),
    ("dotnet", "App.csproj", "<Project><Version>1.2</Version></Project>", Some("1.2"), "obj/project.assets.json"),
    ("php", "composer.json", "{\"version\": \"1.2\"}", Some("1.2"), "vendor/autoload.php"),
    ("elixir", "mix.exs", "[app: :a, version: \"1.2\"]", Some("1.2"), "_build/dev/a.beam"),
    ("dart", "pubspec.yaml", "name: a\nversion: 1.2.0+3", Some("1.2.0+3"), ".dart_tool/package_config.json"),
    ("swift", "Podfile", "pod \"A\"", None, "Pods/A/a.swift"),
    (
        "cmake",
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.9)\nproject(a VERSION 1.2)",
        Some("1.2"),
        "build/CMakeCache.txt",
    ),
    ("terraform", "main.tf", "variable \"a\" {}", None, ".terraform/providers/a"),
];

#[test]
fn each_toolchain_has_a_version_build_output_ignore_lines_and_a_gate() {
    for (name, manifest, text, version, output) in SAMPLES {
        let world = World::with_app(&format!("start; put {manifest} '{text}'; put {output}; save"));
        assert_eq!(world.only_project("status app", 0)["version"], json!(version), "{name}");
        let row = world.only_project("doctor app --only artifacts,gitignore,check-wired", 0);
        assert_eq!(row["toolchains"], json!([name]));
        assert_eq!(column(&row["findings"], "id"), ["artifacts", "gitignore"], "{name}");
        assert_eq!(row["findings"][0]["path"], output.split('/').next().unwrap());
        world.run_script(
            "app",
            &format!("{}; git check-ignore --no-index {output}", row["findings"][1]["fix"].as_str().unwrap()),
        );
    }
}

#[test]
fn toolchains_are_found_at_any_depth_with_the_main_one_first() {
    for (script, expected) in [
        ("put package.json; put composer.json; put app/User.php; put resources/app.js", json!(["php", "node"])),
        ("put mix.exs; put assets/package.json", json!(["elixir", "node"])),
        ("put package.json; put Gemfile; for n in 1 2 3 4; do put src/$n.tsx; done", json!(["node", "ruby"])),
        ("put web/package.json; put a/b/c/d/go.mod; put examples/setup.py; put docs/Gemfile", json!(["node", "go"])),
        ("put App.xcodeproj/project.pbxproj", json!(["swift"])),
    ] {
        for state in ["true", "git init -q", "git init -q; save"] {
            let row = World::with_app(&format!("{script}; {state}")).only_project("doctor app", 0);
            assert_eq!(row["toolchains"], expected, "{script}; {state}");
        }
    }
}

#[test]
fn an_unknown_toolchain_is_said_and_costs_nothing() {
    let world = World::with_app("healthy; git rm -q .chime.json; put build.zig; share");
    let row = world.only_project("doctor app --skip tests --strict", 0);
    assert_eq!(row["score"], 100);
    assert!(row["notChecked"][0].to_string().contains("knows no toolchain"));
    assert!(world.chime("doctor app").stdout.contains("not checked"));
}

#[test]
fn a_folder_of_build_scripts_is_not_output() {
    for script in [
        "put CMakeLists.txt; put build/cmake/Find.cmake",
        "put build.gradle; put build/release.sh",
        "put A.csproj; put bin/run",
    ] {
        let row = World::with_app(&format!("start; {script}; save")).only_project("doctor app --only artifacts", 0);
        assert_eq!(row["findings"], json!([]), "{script}");
    }
}

#[test]
#[ignore = "needs actionlint from .ci/peers"]
fn the_workflow_of_each_toolchain_passes_actionlint_and_the_doctor() {
    let actionlint = concat!(env!("CARGO_MANIFEST_DIR"), "/target/actionlint/bin/actionlint");
    let node = r#"put "it's/package.json" '{"scripts": {"lint": "eslint ."}, "dependencies": {"a": "1"}}'"#;
    let manifests =
        SAMPLES.map(|sample| sample.1).into_iter().chain(["Cargo.toml", "go.mod", "requirements.txt", "Gemfile"]);
    for manifest in manifests {
        let world = World::with_app(&format!("start; put {manifest}; {node}; save"));
        let fix = world.only_project("doctor app --only ci", 0)["findings"][0]["fix"].take();
        // The gate of PHP has its own variables in single quotes, which shellcheck takes for a mistake.
        world.run_script("app", &format!("{}; save; {actionlint} -ignore SC2016", fix.as_str().unwrap()));
        assert!(world.read("app/.github/workflows/check.yml").contains("actions/setup-node"));
        assert_eq!(world.only_project("doctor app --only ci,workflow-risks,placeholder", 0)["findings"], json!([]));
    }
}
