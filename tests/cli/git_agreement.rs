//! Compares chime's view of a repository with git's own.
//!
//! In every state, both values of `CHIME_GIT_READER` must report what git reports, and no command may change a file.

use serde_json::{Value, json};

use crate::world::{SeededRng, World};

/// The repository states to compare: a folder name, and the script that creates the state.
const STATES: &[(&str, &str)] = &[
    ("clean", "start; publish"),
    ("unborn", "git init -q -b main; put x; put y; git add x"),
    ("every-kind", "start; put a.txt 1; git add a.txt; put a.txt 2; rm src/b.txt; put new/deep/x; put z"),
    ("same-size-edit", "start; touch -r a.txt ../stamp; put a.txt eno; touch -r ../stamp a.txt; rm ../stamp"),
    ("renamed", "start; git mv a.txt c.txt"),
    ("touched", "start; touch -t 200101010000 a.txt"),
    ("executable", "start; chmod +x a.txt"),
    ("file-to-link", "start; rm a.txt; ln -s src a.txt"),
    ("folder-to-link", "start; mv src ../moved-src; ln -s ../moved-src src"),
    (
        "ignored",
        "start; printf 'out/\\n*.log\\n!kept.log\\n' > .gitignore; save; put out/x; put a.log; put logs/b.log; mkdir empty",
    ),
    ("unignored", "start; printf '*.log\\n!kept.log\\n' > .gitignore; save; put deep/kept.log"),
    ("excluded", "start; put .git/info/exclude mine; put mine"),
    ("untracked-hidden-by-config", "start; git config status.showUntrackedFiles no; put x"),
    ("intent-to-add", "start; put n; git add -N n"),
    ("assumed", "start; git update-index --assume-unchanged a.txt; put a.txt more"),
    ("detached", "start; git switch -q --detach; save Loose"),
    ("diverged", "start; publish; from_elsewhere 'share 1; share 2'; save Mine"),
    ("gone", "start; publish; git update-ref -d refs/remotes/origin/main"),
    ("other-remote", "start; publish; git remote rename origin hub; save"),
    ("local-upstream", "start; git switch -qc topic --track main; save"),
    ("stashed", "start; put a.txt 1; git stash -q; put a.txt 2; git stash -q"),
    ("merging", "start; two_sides; ! git merge -q side"),
    ("rebasing", "start; two_sides; ! git rebase -q side"),
    ("shallow", "git clone -q --depth 1 file://$HOME/source ."),
    ("partial", "git clone -q --filter=blob:none file://$HOME/source ."),
    ("worktree", "git -C ~/source worktree add -q -b topic \"$PWD\"; put a.txt x"),
    ("submodule", "start; git -c protocol.file.allow=always submodule -q add ~/source lib; save; put lib/a.txt x"),
    ("nested", "start; git init -q inner; put inner/x"),
    ("sparse", "start; git sparse-checkout set --cone none"),
    ("sparse-index", "start; git sparse-checkout set --cone --sparse-index none"),
    ("sparse-index-dirty", "start; git sparse-checkout set --cone --sparse-index none; put a.txt x; put new/y"),
    ("split-index", "start; git update-index --split-index; put a.txt x"),
    ("index-v4", "start; git config feature.manyFiles true; git update-index --index-version 4"),
    ("sha256", "start --object-format=sha256"),
    ("crlf", "start; git config core.autocrlf true; rm a.txt; git checkout -q a.txt; touch -t 200101010000 a.txt"),
    (
        "filter",
        "git init -q -b main; git config filter.up.clean 'tr a-z A-Z'; put .gitattributes '*.txt filter=up'; put a.txt; save; touch -t 200101010000 a.txt",
    ),
    ("fsmonitor", "start; put a.txt x; git config core.fsmonitor 'touch ran; false'"),
    ("名前 é", "start; put \"$(printf 'two\\nlines')\"; git switch -qc 'función/x'"),
];

/// Asks git for a repository's status, and returns it with the field names of chime's `git` object.
fn status_from_git(world: &World, path: &str) -> Value {
    let flags = "-c core.fsmonitor=false --no-optional-locks status --porcelain=v2 --branch --untracked-files=normal";
    let listing = world.run_script(path, &format!("git {flags}; echo \"# stashes $(git stash list | wc -l)\""));
    let header = |key: &str| listing.lines().find_map(|line| line.strip_prefix(&format!("# {key} "))).map(str::trim);
    let lines_starting_with = |marks: &'static [char]| listing.lines().filter(move |line| line.starts_with(marks));
    // The `branch.ab` header has the form "+AHEAD -BEHIND".
    let distance = |position: usize| {
        let signed_count = header("branch.ab")?.split(' ').nth(position).unwrap();
        Some(signed_count[1..].parse::<u64>().unwrap())
    };

    json!({
        "branch": header("branch.head").filter(|name| *name != "(detached)"),
        "head": header("branch.oid").filter(|id| *id != "(initial)"),
        "upstream": header("branch.upstream"),
        "ahead": distance(0),
        "behind": distance(1),
        "staged": lines_starting_with(&['1', '2']).filter(|line| &line[2..3] != ".").count(),
        "unstaged": lines_starting_with(&['1', '2']).filter(|line| &line[3..4] != ".").count(),
        "untracked": lines_starting_with(&['?']).count(),
        "conflicted": lines_starting_with(&['u']).count(),
        "stashes": header("stashes").unwrap().parse::<u64>().unwrap(),
        "dirty": lines_starting_with(&['1', '2', 'u', '?']).next().is_some(),
    })
}

/// Asserts that `fleet` holds this many repositories, and that both readers agree with git about each of them.
fn assert_agreement(world: &World, repositories: usize) {
    let report = world.json("status --root fleet", 0);
    assert_eq!(report["projects"].as_array().unwrap().len(), repositories);
    for row in report["projects"].as_array().unwrap() {
        for (key, expected) in status_from_git(world, row["path"].as_str().unwrap()).as_object().unwrap() {
            assert_eq!(&row["git"][key], expected, "{key} of {}", row["name"]);
        }
    }
    assert_eq!(world.shell("CHIME_GIT_READER=git chime status --root fleet --json").report(0), report);
}

#[test]
fn every_state_agrees_with_git_and_no_command_changes_a_file() {
    let world = World::new();
    world.run_script("source", "start; save Second; git config uploadpack.allowFilter true");
    for (name, script) in STATES {
        world.run_script(&format!("fleet/{name}"), script);
    }
    // Older versions of git do not support reftable.
    let has_reftable = world.shell("git init -q -b main --ref-format=reftable fleet/reftable").code == 0;
    if has_reftable {
        world.run_script("fleet/reftable", "start; two_sides; ! git cherry-pick side");
    }

    // The doctor's cache cannot be written under a file, so each reader has to find everything itself.
    world.write(".chime/cache", "");
    let before = world.fingerprint();
    let commands =
        [("status", 0), ("status --at-risk", 1), ("doctor", 0), ("iterate", 0), ("check --dry-run", 2), ("health", 2)];
    for (command, code) in commands {
        let report_with = |reader: &str| {
            world.shell(&format!("CHIME_GIT_READER={reader} chime {command} --root fleet --json")).report(code)
        };
        assert_eq!(report_with("auto"), report_with("git"), "{command}");
    }
    world.json("projects scan fleet", 0);

    let after = world.fingerprint();
    let changed: Vec<_> = after.iter().filter(|(path, stamp)| before.get(*path) != Some(stamp)).collect();
    assert!(changed.is_empty(), "{changed:#?}");
    assert_eq!(before.len(), after.len());
    assert_agreement(&world, STATES.len() + usize::from(has_reftable));
}

#[test]
fn a_partial_clone_never_fetches() {
    let world = World::new();
    world.run_script("source", "start; put .env A=1; put src/key.pem; save; git config uploadpack.allowFilter true");
    world.run_script("app", "git clone -q --filter=blob:none --sparse file://$HOME/source .");
    world.run_script("app", "git config remote.origin.uploadpack 'touch ~/contacted; git-upload-pack'");
    for command in ["status --at-risk", "doctor", "iterate --base HEAD~1"] {
        world.json(&format!("{command} app"), 0);
    }
    assert!(!world.home.join("contacted").exists());

    // Reading a missing blob does fetch, which shows that the test would have noticed a fetch by chime.
    world.run_script("app", "git cat-file -p HEAD:src/key.pem");
    assert!(world.home.join("contacted").exists(), "a fetch must create the marker file");
}

#[test]
fn random_ignore_rules_and_edits_agree_with_git() {
    const PATHS: &[&str] =
        &["x.log", "X.LOG", "out/x", "src/out/y.log", "src/x.log", "out.txt", "d/e/f.tmp", "'a b'", "'#x'"];
    const RULES: &[&str] = &[
        "*.log", "!x.log", "out/", "/out", "src/*", "!src/out", "**/e/**", "*", "!*/", "a\\ b", "\\#x", "*.[lt]??",
        "out*",
    ];
    const IGNORE_FILES: &[&str] = &[".gitignore", ".gitignore", "src/.gitignore", ".git/info/exclude"];
    const EDITS: &[&str] = &[
        "true",
        "true",
        "true",
        "put a.txt eno",
        "git config core.ignoreCase true",
        "git rm -q --cached a.txt",
        "touch a.txt",
    ];
    let world = World::new();
    let mut rng = SeededRng(7);
    for number in 0..80 {
        let rules: String =
            (0..4).map(|_| format!("printf '%s\\n' '{}' >> {}; ", rng.pick(RULES), rng.pick(IGNORE_FILES))).collect();
        let files: String = (0..=rng.below(2)).map(|_| format!("put {}; ", rng.pick(PATHS))).collect();
        world.run_script(&format!("fleet/{number}"), &format!("start; {rules} save; {files} {}", rng.pick(EDITS)));
    }
    assert_agreement(&world, 80);
}

#[test]
fn a_damaged_index_is_an_error_row_and_never_a_crash() {
    let world = World::with_app("start; put src/deep/c.txt; save");
    let intact = std::fs::read(world.home.join("app/.git/index")).unwrap();
    let mut rng = SeededRng(11);
    for number in 0..120 {
        let mut damaged = intact.clone();
        match number % 3 {
            0 => damaged.truncate(rng.below(intact.len())),
            1 => damaged[rng.below(16)] = rng.below(256) as u8,
            _ => damaged[rng.below(intact.len())] = rng.below(256) as u8,
        }
        // Bytes 8 to 11 hold the entry count. If it is too high, git reads past the end, and two runs may disagree.
        let is_undefined = damaged.get(8..12) > intact.get(8..12);
        world.write("app/.git/index", damaged);

        let git_succeeds = world.shell("git -C app --no-optional-locks status --porcelain; test $? = 0").code == 0;
        let run = world.chime("status app --json");
        if is_undefined {
            assert!(matches!(run.code, 0 | 3), "{number}: {}", run.snapshot());
        } else {
            let expected_code = if git_succeeds { 0 } else { 3 };
            assert_eq!(run.code, expected_code, "{number}: {}", run.snapshot());
        }
        assert!(!run.stderr.contains("panicked"), "{number}: {}", run.snapshot());
    }
}
