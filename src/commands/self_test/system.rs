//! Describes the machine for a bug report. Nothing here passes or fails.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::{probe::without_home, test_home::TestHome};
use crate::{
    capability::{Context, Page},
    commands::schedule::install::guarded_projects,
    error::Result,
    sys::{open_files, process::Process, text},
};

const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct System {
    /// The version of chime.
    version: &'static str,
    /// The operating system and its version, such as "macOS 26.1".
    os: String,
    architecture: &'static str,
    /// The version of bubblewrap. It is null on macOS, and if bubblewrap is missing.
    bubblewrap: Option<String>,
    /// The limit on open files after chime has raised it, or null if there is none.
    open_files: Option<u64>,
    /// Whether the disk of the temporary folder takes names that differ in case for one.
    ignores_case: bool,
    /// The registered projects that macOS's privacy settings keep from a scheduled job.
    guarded_projects: Vec<String>,
}

impl System {
    pub fn read(cx: &Context) -> Result<Self> {
        let output_of = |program, argument| {
            let output = Process::new(program, "/".as_ref(), TIMEOUT).args([argument]).read_stdout(cx.cancel);
            output.ok().map(|output| output.trim().to_owned())
        };
        let (os, guarded) = if cfg!(target_os = "macos") {
            let version = output_of("/usr/bin/sw_vers", "-productVersion").unwrap_or_default();
            // The probe `store-projects` reports a registry that cannot be read.
            (format!("macOS {version}"), guarded_projects(cx).unwrap_or_default())
        } else {
            let kernel = format!("Linux {}", output_of("uname", "-r").unwrap_or_default());
            (distribution().map_or(kernel.clone(), |name| format!("{name}, {kernel}")), Vec::new())
        };

        let home = cx.settings.home()?;
        Ok(Self {
            version: env!("CARGO_PKG_VERSION"),
            os,
            architecture: std::env::consts::ARCH,
            bubblewrap: output_of("bwrap", "--version")
                .and_then(|line| Some(line.strip_prefix("bubblewrap ")?.to_owned())),
            open_files: open_files::limit(),
            ignores_case: TestHome::create(cx)?.ignores_case(),
            guarded_projects: guarded.iter().map(|path| without_home(path, home)).collect(),
        })
    }

    pub fn show(&self, page: &mut Page) {
        let guarded = format!("{}; macOS keeps a scheduled job out of them", self.guarded_projects.join(", "));
        page.fields([
            ("chime", Some(self.version.to_owned())),
            ("system", Some(format!("{}, {}", self.os, self.architecture))),
            ("bubblewrap", self.bubblewrap.clone()),
            ("open files", Some(self.open_files.map_or("no limit".to_owned(), |limit| limit.to_string()))),
            ("disk", Some(if self.ignores_case { "ignores case" } else { "tells case apart" }.to_owned())),
            ("projects", (!self.guarded_projects.is_empty()).then_some(guarded)),
        ]);
    }
}

fn distribution() -> Option<String> {
    let release = text::read("/etc/os-release".as_ref()).ok()??;
    let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="))?;
    Some(name.trim_matches('"').to_owned())
}
