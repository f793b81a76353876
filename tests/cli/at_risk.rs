//! Tests `chime status --at-risk`, which exits 0 only if no work would be lost.

use serde_json::json;

use crate::world::{World, column, project_names};

#[test]
fn each_kind_of_local_only_work_is_at_risk() {
    const ADD_SUBMODULE: &str = "git -c protocol.file.allow=always submodule -q add \"$remote\" lib; share";
    let cases = [
        ("put new", "uncommitted"),
        ("git worktree add -q --detach ../aside; (cd ../aside; save); rm -r ../aside", "unpushed"),
        (
            &format!(
                "{ADD_SUBMODULE}; (cd lib; git switch -qc idea; save; git switch -q main); git submodule -q deinit -f lib"
            ),
            "unpushed",
        ),
        (&format!("{ADD_SUBMODULE}; (cd lib; put a.txt x; git stash -q); git rm -q lib; share"), "unpushed"),
        ("put a.txt x; git stash -q", "stash"),
        ("git switch -qc idea; save; git switch -q main", "unpushed"),
        ("git switch -q --detach; save", "unpushed"),
        ("git remote remove origin", "unpushed"),
        ("git update-index --skip-worktree a.txt; put a.txt x", "hidden-edits"),
        ("git worktree add -q --detach ../aside; cd ../aside; save", "unpushed"),
        (&format!("{ADD_SUBMODULE}; cd lib; put a.txt x; git stash -q"), "stash"),
        (&format!("{ADD_SUBMODULE}; git config submodule.lib.ignore all; put lib/new"), "uncommitted"),
        (&format!("{ADD_SUBMODULE}; cd lib; save Inner; cd ..; share"), "unpushed"),
    ];
    for (script, kind) in cases {
        let row = World::with_app(&format!("start; publish; {script}")).only_project("status app --at-risk", 1);
        assert_eq!(column(&row["atRisk"], "kind"), [kind], "{script}");
    }
}

#[test]
fn pushed_and_ignored_work_is_not_at_risk() {
    let world = World::with_app(
        "healthy; put x.log; git switch -qc idea; save; git push -q origin HEAD:other; git branch copy main",
    );
    let report = world.json("status app --at-risk", 0);
    assert_eq!(report["projects"], json!([]));
    assert_eq!(report["ignoredFilesExamined"], false);
}

#[test]
fn unpushed_work_is_found_under_any_reference() {
    for (script, reference) in [
        ("save; git tag draft; git reset -q --hard @~", "tag draft"),
        ("save; git update-ref refs/jj/keep/1 @; git reset -q --hard @~", "refs/jj/keep/1"),
        ("save; git update-ref refs/stash-backup/1 @; git reset -q --hard @~", "refs/stash-backup/1"),
        ("git notes add -m Remember", "refs/notes/commits"),
        ("git update-ref refs/tool/blob $(echo mine | git hash-object -w --stdin)", "refs/tool/blob"),
        ("save; git update-ref refs/remotes/removed/main @; git reset -q --hard @~", "refs/remotes/removed/main"),
    ] {
        let row = World::with_app(&format!("start; publish; {script}")).only_project("status app --at-risk", 1);
        assert!(column(&row["atRisk"], "detail")[0].contains(reference), "{script}\n{row:#}");
    }
}

#[test]
fn a_pushed_tag_is_safe_once_it_has_been_fetched() {
    let world = World::with_app("start; publish; save; git tag v1; git push -q origin v1; git reset -q --hard @~");
    world.json("status app --at-risk", 1);
    world.run_script("app", "git fetch -q --tags");
    world.json("status app --at-risk", 0);
}

#[test]
fn a_symbolic_reference_is_not_listed_as_work() {
    let world = World::with_app(
        "start; publish; save; git update-ref refs/remotes/old/main @; git reset -q --hard @~
        git symbolic-ref refs/remotes/old/HEAD refs/remotes/old/main",
    );
    let at_risk = world.only_project("status app --at-risk", 1)["atRisk"].to_string();
    assert!(at_risk.contains("old/main") && !at_risk.contains("old/HEAD"), "{at_risk}");
}

#[test]
fn cloned_tags_are_safe_but_a_packed_local_tag_is_at_risk() {
    let world = World::new();
    world.run_script("origin", "start; save; git tag v1; git reset -q --hard @~; git clone -q . ../app");
    world.json("status app --at-risk", 0);
    for pack in ["git gc -q", "git pack-refs"] {
        world.run_script(
            "app",
            &format!("git fetch -q --tags; sleep 0.05; save Mine; git tag -f mine; git reset -q --hard @~; {pack}"),
        );
        assert!(world.only_project("status app --at-risk", 1)["atRisk"].to_string().contains("tag mine"));
        world.run_script(".", "rm -rf app; git clone -q origin app");
    }
}

#[test]
fn a_repository_is_found_anywhere_under_a_root() {
    for place in
        ["a/b/c/d/e/f", "app/ignored/inner", "app/node_modules/patched", ".hidden/deep/er", "target/x", "app/.cache"]
    {
        let world = World::new();
        world.run_script("code/app", "start; printf 'ignored\\nnode_modules\\n.cache\\n' > .gitignore; save; publish");
        world.json("status --root code --at-risk", 0);
        world.run_script(&format!("code/{place}"), "start");
        let path = world.home.join("code").join(place);
        assert_eq!(world.only_project("status --root code --at-risk --depth 1", 1)["path"], path.to_str().unwrap());
    }
}

#[test]
fn dotfiles_are_examined_with_their_work_tree() {
    for folder in [".dotfiles", ".local/share/yadm/repo.git"] {
        let world = World::new();
        let define_dot = format!("dot() {{ git --git-dir=$HOME/{folder} --work-tree=$HOME \"$@\"; }}");
        let setup = "put .zshrc; put Music/song; dot add .zshrc; dot commit -qm First; dot remote add origin https://git.example.invalid/dot
            dot update-ref refs/remotes/origin/main main";
        world.run_script(".", &format!("{define_dot}; git init -q --bare -b main {folder}; {setup}"));
        assert_eq!(world.json("status --all --at-risk", 0)["notExamined"], json!([world.home.join("Music")]));
        world.write(".zshrc", "edited");
        assert_eq!(column(&world.only_project("status --all --at-risk", 1)["atRisk"], "kind"), ["uncommitted"]);
    }
}

#[test]
fn a_remote_that_is_missing_or_inside_the_selection_is_not_a_backup() {
    let world = World::new();
    world.run_script("code/app", "start; publish");
    world.register(json!([{"name": "app", "path": "code/app"}]));
    let exit_codes =
        || ["app", "--root code", "--all"].map(|selection| world.chime(&format!("status --at-risk {selection}")).code);

    // The remote is in the home folder, but outside `code`.
    assert_eq!(exit_codes(), [0, 0, 1]);

    world.run_script("code/app", "mv ~/.remotes/* ../backup.git; git remote set-url origin file://$HOME/code/backup");
    assert_eq!(exit_codes(), [0, 1, 1]);

    world.run_script("code", "rm -rf backup.git");
    assert_eq!(exit_codes(), [1, 1, 1]);

    world.run_script("code/app", "hosted");
    assert_eq!(exit_codes(), [0, 0, 0]);
}

#[test]
fn an_unreadable_folder_is_reported_and_exits_3() {
    for locked in ["code/other", "code/app/ignored", "code/app/src", "code/app/.git/refs/heads/idea"] {
        let world = World::new();
        world.run_script("code/app", "start; put .gitignore ignored; save; publish; git branch idea/one");
        world.run_script(".", &format!("mkdir -p {locked}; chmod 0 {locked}"));
        let run = world.unprivileged("status --root code --at-risk");
        assert_eq!(run.code, 3, "{}", run.snapshot());
        assert!(run.snapshot().contains(locked), "{}", run.snapshot());
        world.run_script(".", &format!("chmod 755 {locked}"));
    }
}

#[test]
fn an_unreadable_dotfiles_folder_and_a_folder_that_cannot_be_entered_are_reported() {
    let world = World::with_app("start; publish; hosted; put src/b.txt edited; chmod 644 src; mkdir -m 0 ../.config");
    for (selection, locked) in [("app", "app/src"), ("--all", ".config")] {
        let run = world.unprivileged(&format!("status {selection} --at-risk"));
        assert_eq!(run.code, 3, "{}", run.snapshot());
        assert!(run.snapshot().contains(locked), "{}", run.snapshot());
    }
    world.run_script(".", "chmod 755 app/src .config");
}

#[test]
fn files_outside_git_are_at_risk_even_beside_a_safe_clone() {
    let world = World::new();
    world.run_script("thesis/template", "start; publish; put ../chapter.tex");
    assert_eq!(column(&world.only_project("status thesis --at-risk", 1)["atRisk"], "kind"), ["no-git"]);
}

#[test]
fn ignored_files_are_listed_and_count_on_request() {
    let world = World::with_app(
        "start; printf '.env\\nnode_modules\\ntarget\\ndata\\n.DS_Store\\n' > .gitignore; put Cargo.toml; save; publish
        put .env; put data/only.db; put node_modules/a/.env; put target/debug/app; put .DS_Store",
    );
    let listed = json!([world.home.join("app/.env"), world.home.join("app/data/only.db")]);
    assert_eq!(world.json("status app --at-risk", 0)["ignoredFiles"], listed);
    assert_eq!(column(&world.only_project("status app --at-risk --ignored", 1)["atRisk"], "kind"), ["ignored"]);
    world.run_script("app", "rm -r .env data");
    world.json("status app --at-risk --ignored", 0);
}

#[test]
fn a_scanned_folder_is_remembered_until_it_is_forgotten() {
    let world = World::new();
    world.run_script("code/old", "start; publish; hosted");
    world.json("projects scan code --save", 0);

    world.run_script("code/team/new", "start");
    assert_eq!(world.json("status --all", 0)["unregistered"], json!([world.home.join("code/team/new")]));
    assert_eq!(project_names(&world.json("status --all --at-risk", 1)), ["new"]);
    assert_eq!(column(&world.json("projects scan", 0)["projects"], "row"), ["unchanged", "added"]);

    world.run_script(".", "mv code moved");
    world.json("status --all --at-risk", 3);

    world.run_script(".", "mv moved code; chime projects scan code --forget");
    assert!(world.json("status --all", 0).get("unregistered").is_none());
}
