//! Provides the fixture of the Colima tests: a Colima profile in a temporary home.

use std::{
    fs,
    ops::Deref,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::world::{Run, World};

pub const MIB: u64 = 1 << 20;
/// The apparent size of the VM's disk image.
pub const LOGICAL_BYTES: u64 = 320 * MIB;
/// The amount of deleted data that a test leaves on the disk for chime to reclaim.
pub const JUNK_BYTES: u64 = 120 * MIB;

/// Shell functions for test scripts:
/// - `engine ARGS` runs the Docker client against the fixture's engine.
/// - `up NAME [FLAGS]` starts an idle container.
/// - `image SIZE [TAG]` imports an image of random data.
/// - `ext4 FILE [TABLE] [FOLDER]` creates a disk image with one ext4 partition, which holds the folder's files.
const SHELL_FUNCTIONS: &str = r#"
PATH=$PATH:/usr/sbin:/sbin
engine() { docker -H "unix://$HOME/.colima/$(cat ~/vm/name)/docker.sock" "$@"; }
up() { name=$1; shift; engine run -d --name "$name" --network none --stop-timeout 0 "$@" base:1 sleep 9999 > /dev/null; }
image() { tree=$(mktemp -d ~/tree.XXXXXX); head -c "$1" /dev/urandom > "$tree/data"; tar -C "$tree" -c . | engine import - ${2-}; rm -r "$tree"; }
ext4() { truncate -s 320M "$1"; printf 'label: %s\nstart=2048, size=651264\n' "${2-gpt}" | sfdisk -q "$1"; mke2fs -q -t ext4 -b 4096 -E offset=1048576 ${3+-d "$3"} "$1" 325632k; }
"#;

/// Prefixes `script` with [`SHELL_FUNCTIONS`].
pub fn with_shell_functions(script: &str) -> String {
    format!("{SHELL_FUNCTIONS}{script}")
}

/// Moves this test's thread, and the programs that it starts, into a private mount namespace. Another test's sandbox
/// would otherwise copy the mounts, and keep a disk mounted after this test has unmounted it.
pub fn keep_mounts_private(world: &World) {
    #[cfg(target_os = "linux")]
    nix::sched::unshare(nix::sched::CloneFlags::CLONE_NEWNS).expect("mounting needs root");
    world.run_script(".", "mount --make-rprivate /");
}

/// A test environment with one Colima profile and the fake `colima` on `PATH`. Dropping it stops the VM.
pub struct ColimaFixture {
    world: World,
    /// The name of the profile.
    pub name: &'static str,
    /// The path of the VM's data disk.
    pub disk: PathBuf,
}

impl Deref for ColimaFixture {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl ColimaFixture {
    /// Creates Colima's files for a stopped VM whose disk is entirely sparse. This needs neither root nor Docker.
    pub fn stopped(name: &'static str) -> Self {
        let world = World::new();
        let id = if name == "default" { "colima".to_owned() } else { format!("colima-{name}") };
        world.write("bin/colima", include_str!("fake-colima.sh"));
        world.write("vm/name", name);
        world.write(&format!(".colima/_store/{id}.json"), r#"{"disk_formatted":true,"disk_runtime":"docker"}"#);
        for folder in [name, &format!("_lima/{id}")] {
            world.write(&format!(".colima/{folder}/colima.yaml"), "cpu: 2\ndisk: 100\nruntime: docker\n");
        }
        world.run_script(".", &format!("chmod +x bin/colima; mkdir -p .colima/_lima/_disks/{id}"));
        let disk = world.home.join(format!(".colima/_lima/_disks/{id}/datadisk"));
        fs::File::create(&disk).unwrap().set_len(LOGICAL_BYTES).unwrap();
        Self { world, name, disk }
    }

    /// Creates a running VM with a container, `db`, that has files in the volume `data`.
    pub fn running() -> Self {
        Self::stopped("default").boot()
    }

    /// Creates a running VM with deleted data that only a zero-fill and a copy can reclaim.
    pub fn bloated() -> Self {
        Self::running().bloat()
    }

    /// Makes `fstrim` ineffective, and leaves deleted data on the disk.
    pub fn bloat(self) -> Self {
        self.write("vm/no-discard", "");
        self.add_junk();
        self
    }

    /// Formats the disk, starts the VM and its container `db`, and clears the log of calls.
    pub fn boot(self) -> Self {
        let engine = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/rig");
        assert!(engine.exists(), "run .ci/rig first");
        keep_mounts_private(&self);

        let engine = engine.display();
        let disk = self.disk.display();
        self.script(&format!(
            "echo '{engine}/usr/sbin:{engine}/usr/bin:'$PATH > vm/path
            ln -s '{engine}/usr/bin/docker' vm/old-docker
            command -v docker || ln -s ../vm/old-docker bin/docker
            ext4 '{disk}'
            colima -p {} start
            mkdir -p base/bin
            cp $(PATH='{engine}/bin:{engine}/usr/bin' command -v busybox) base/bin
            for name in sh sleep; do ln -s busybox base/bin/$name; done
            tar -C base -c . | engine import - base:1
            up db -v data:/data
            for name in a b c; do head -c 3M /dev/urandom > vm/m/docker/volumes/data/_data/$name; done
            sync -f vm/m; : > vm/calls",
            self.name
        ));
        self
    }

    /// Runs `script` in the home with [`SHELL_FUNCTIONS`] defined, and returns its stdout.
    pub fn script(&self, script: &str) -> String {
        self.run_script(".", &with_shell_functions(script))
    }

    /// Writes a file of [`JUNK_BYTES`] in the VM and deletes it, which leaves its blocks allocated on the host.
    pub fn add_junk(&self) {
        self.script(&format!("yes | head -c {JUNK_BYTES} > vm/m/junk; sync -f vm/m; rm vm/m/junk"));
    }

    /// Sets the hook that runs `script` when a `colima` call matches `pattern`, such as `before start*`. If the script
    /// fails, so does the call.
    pub fn set_hook(&self, pattern: &str, script: &str) {
        let pattern = pattern.replace(' ', "\\ ");
        self.write("vm/hook", with_shell_functions(&format!("case $1 in {pattern}) {script} ;; esac")));
    }

    pub fn physical_bytes(&self) -> u64 {
        self.disk.metadata().unwrap().blocks() * 512
    }

    pub fn inode(&self) -> u64 {
        self.disk.metadata().unwrap().ino()
    }

    /// Returns the sorted names of the files in the disk's folder.
    pub fn disk_folder_entries(&self) -> Vec<String> {
        let files = self.disk.parent().unwrap().read_dir().unwrap();
        let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Returns whether `colima` was called with arguments that start with `verb`.
    pub fn was_called(&self, verb: &str) -> bool {
        self.read("vm/calls").lines().any(|call| call.split_once(": ").unwrap().1.starts_with(verb))
    }

    /// Lists the containers with their states, the images, the volumes and the hashes of the volumes' files.
    pub fn contents(&self) -> String {
        self.script(
            "engine ps -a --format '{{.Names}} {{.ID}} {{.State}}' | sort
            engine image ls --format '{{.Repository}} {{.ID}}' | sort
            engine volume ls -q
            cd vm/m/docker/volumes; find */_data -type f | sort | xargs sha256sum",
        )
    }

    /// Runs a confirmed compaction, checks its exit code, and returns its report.
    pub fn compact(&self, code: i32) -> Value {
        self.chime(&format!("colima compact --confirm --json -p {}", self.name)).report(code)
    }

    /// Reads the default profile's recovery journal, if there is one.
    pub fn journal(&self) -> Option<Value> {
        let bytes = fs::read(self.home.join(".chime/colima/colima.json")).ok()?;
        Some(serde_json::from_slice(&bytes).unwrap())
    }

    /// Asserts that the VM still holds `contents`, and that chime has left no temporary file or journal.
    #[track_caller]
    pub fn assert_clean_with_contents(&self, contents: &str) {
        assert_eq!(self.contents(), contents);
        assert_eq!(self.disk_folder_entries(), ["datadisk", "in_use_by"]);
        assert_eq!(self.disk.metadata().unwrap().len(), LOGICAL_BYTES);
        assert!(!self.home.join("vm/m/.chime-fill").exists());
        assert!(self.journal().is_none());
    }

    /// Stops the VM, and asserts that `e2fsck` finds no error on its disk.
    pub fn assert_passes_fsck(&self) {
        self.script(&format!(
            "rm -f vm/hook; colima -p {} stop; e2fsck -fn '{}?offset=1048576'",
            self.name,
            self.disk.display()
        ));
    }
}

impl Drop for ColimaFixture {
    fn drop(&mut self) {
        let stop = format!(
            "[ -e vm/path ] || exit; rm -f vm/hook vm/status; colima -p {} stop; ! mountpoint -q .colima || umount -l .colima",
            self.name
        );
        self.shell(&with_shell_functions(&stop));
    }
}

/// Runs chime until its `nth` call of `fsync`, and kills it there. The exit code is then 137.
pub fn killed_at_sync(world: &World, nth: usize, line: &str) -> Run {
    world.shell(&format!(
        "strace -o /dev/null -e trace=fsync -e inject=fsync:signal=KILL:when={nth} chime {line}; exit $?"
    ))
}

/// Asserts that the report's error has this code, and returns the error as `message | hint`.
#[track_caller]
pub fn expect_error(report: &Value, code: &str) -> String {
    assert_eq!(report["error"]["code"], code, "{report:#}");
    format!("{} | {}", report["error"]["message"].as_str().unwrap(), report["error"]["hint"].as_str().unwrap())
}

/// Returns the first command in backticks that follows `lead` in `text`.
#[track_caller]
pub fn command_after<'a>(text: &'a str, lead: &str) -> &'a str {
    let (_, rest) = text.split_once(lead).unwrap_or_else(|| panic!("{text}"));
    rest.split('`').nth(1).unwrap()
}
