//! Tests the text of the profile. That runs on any system, and does not show that macOS accepts it.

use std::fs;

use super::*;
use crate::{
    config::{HostGrant, PathPolicy},
    sys::names::fold_case,
    workspace::sandbox::{SandboxPolicy, caches::Caches},
};

/// What a command may do. The paths are relative to the home folder.
#[derive(Clone, Copy)]
struct Case {
    root: &'static str,
    may_write_project: bool,
    hosts: &'static str,
    writable: Option<&'static str>,
}

const BUILD: Case = Case { root: "app", may_write_project: true, hosts: "", writable: None };
const CASES: [(&str, Case); 5] = [
    ("build_mode", BUILD),
    ("plan_mode", Case { may_write_project: false, ..BUILD }),
    ("granted_host", Case { hosts: "example.com", ..BUILD }),
    ("granted_path", Case { writable: Some(".config"), ..BUILD }),
    ("clone", Case { root: ".chime/clones/1/app", ..BUILD }),
];

/// Returns a case's rules with each parameter's path in its place, and then its variables.
fn profile(case: Case) -> String {
    let temp = tempfile::tempdir().unwrap();
    let home = temp.path();
    let root = home.join(case.root);
    let nested_git = root.join("lib/inner/.git");
    let hidden = vec![home.join(".chime"), home.join(".config/tools/gh")];
    for folder in hidden.iter().chain([&nested_git]) {
        fs::create_dir_all(folder).unwrap();
    }

    let path_policy = PathPolicy {
        git_folders: vec![root.join(".git")],
        root,
        linked_extensions: Vec::new(),
        hidden_folded: hidden.iter().map(fold_case).collect(),
        hidden,
        shared_folders: None,
    };
    let policy = &SandboxPolicy {
        path_policy: &path_policy,
        may_write_project: case.may_write_project,
        hosts: HostGrant::list(case.hosts).unwrap(),
        writable: case.writable.iter().map(|path| home.join(path)).collect(),
        readable: Vec::new(),
    };
    let layout = Layout {
        policy,
        home,
        rebuilds_home: false,
        scratch: Path::new("/private/var/folders/T/scratch"),
        scratch_cache: Some("/private/var/folders/C/scratch".into()),
        caches: &Caches::empty(&home.join(".chime/layers/app"), None),
        read_only: &[nested_git],
        readable: Vec::new(),
        settings_copies: Vec::new(),
        network: None,
        open_ports: Vec::new(),
        variables: Vec::new(),
    };

    let arguments: Vec<String> = arguments(&layout, 1).into_iter().map(|word| word.into_string().unwrap()).collect();
    let mut text = arguments[arguments.len() - 2].clone();
    for (name, path) in arguments.iter().filter_map(|word| word.strip_prefix("-D")?.split_once('=')) {
        text = text.replace(&format!("(param \"{name}\")"), &path.replace(home.to_str().unwrap(), "~"));
    }
    for (name, value) in scratch_variables(&layout) {
        writeln!(text, "{name}={}", value.display()).unwrap();
    }
    text
}

#[test]
fn profiles() {
    for (name, case) in CASES {
        insta::assert_snapshot!(name, profile(case));
    }
}

#[test]
fn no_allow_follows_a_pin_or_the_denial_of_fcntl() {
    for (name, case) in CASES {
        let rules = profile(case);
        let last_allow = rules.rfind("(allow").unwrap();
        assert!(rules.find("(deny file-write-unlink").unwrap() > last_allow, "{name}");
        assert!(rules.find(DENIED_FCNTL).unwrap() > last_allow, "{name}");
    }
}

#[test]
fn only_a_granted_host_opens_the_certificate_service() {
    for (name, case) in CASES {
        assert_eq!(profile(case).contains("trustd"), name == "granted_host", "{name}");
    }
}
