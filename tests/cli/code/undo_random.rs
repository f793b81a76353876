//! Tests undo and redo with random edits, against a model of the two stacks.

use super::fixtures::{Tree, project, shell_turn, tree};
use crate::world::{SeededRng, World};

const FILE_TYPE_MASK: u32 = 0o170_000;
const FOLDER_TYPE: u32 = 0o040_000;

/// Returns the project's files and links, without its folders.
fn files(world: &World) -> Tree {
    let mut files = tree(world);
    files.retain(|_, (mode, _)| *mode & FILE_TYPE_MASK != FOLDER_TYPE);
    files
}

/// Returns a shell command that deletes a random path, or replaces it with a link or a file.
fn random_edit(rng: &mut SeededRng, step: usize) -> String {
    let path = rng.pick(&["a", "b", "d", "d/e", "d/f/g"]);
    match rng.below(5) {
        0 => format!("rm -rf {path}"),
        1 => format!("rm -rf {path}; ln -s ../{step} {path}"),
        _ => format!("test -L d || {{ mkdir -p $(dirname {path}); rm -rf {path}; echo {step} > {path}; }}"),
    }
}

/// An entry of the undo or redo stack.
struct Restore {
    /// The files that the restore expects to find.
    source: Tree,
    /// The files that the restore brings back.
    target: Tree,
}

#[test]
fn random_turns_undos_redos_and_manual_edits_never_lose_content() {
    for seed in 0..4 {
        let fake = project("put a 0");
        let mut rng = SeededRng(seed);
        let mut undo_stack: Vec<Restore> = Vec::new();
        let mut redo_stack: Vec<Restore> = Vec::new();
        for step in 1..=40 {
            let context = format!("seed {seed}, step {step}");
            let edits =
                format!("({}; {}) 2> /dev/null || true", random_edit(&mut rng, step), random_edit(&mut rng, step));
            let old = files(&fake);
            let (command, from, to) = match rng.below(8) {
                0 => {
                    fake.run_script("app", &format!("set +e; {edits}"));
                    continue;
                }
                1..=3 => {
                    let before = tree(&fake);
                    shell_turn(&fake, &edits);
                    if tree(&fake) != before {
                        undo_stack.push(Restore { source: files(&fake), target: old });
                        redo_stack.clear();
                    }
                    continue;
                }
                4..=6 => ("undo", &mut undo_stack, &mut redo_stack),
                _ => ("redo", &mut redo_stack, &mut undo_stack),
            };

            let code = fake.chime(&format!("-C app {command}")).code;
            let new = files(&fake);
            if code != 0 {
                // A refusal changes nothing, and happens only if the stack is empty or a file has changed since.
                let is_untouched = from.last().is_some_and(|restore| restore.source == old);
                assert_eq!(code, 1, "{context}");
                assert_eq!(new, old, "{context}");
                assert!(!is_untouched, "{context}");
                continue;
            }

            let Restore { source, target } = from.pop().unwrap();
            for path in old.keys().chain(new.keys()).chain(target.keys()) {
                let was_changed_by_turn = target.get(path) != source.get(path);
                let expected = if was_changed_by_turn { target.get(path) } else { old.get(path) };
                assert_eq!(new.get(path), expected, "{context}");
                // A restore must not overwrite a manual edit.
                if new.get(path) != old.get(path) {
                    assert_eq!(old.get(path), source.get(path), "{context}");
                }
            }
            to.push(Restore { source: target, target: source });
        }
    }
}
