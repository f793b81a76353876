//! `chime man`: generates the manual pages from the help.

use std::path::PathBuf;

use clap::Command;
use clap_mangen::roff::{Roff, roman};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::{Code, Error, Result},
    sys::{paths, words::count},
};

/// Print a manual page as roff, or write them all to a folder
#[derive(clap::Args)]
pub struct Man {
    /// The command whose page to print [default: chime itself]
    command: Vec<String>,

    /// Write every page into DIR
    #[arg(long, value_name = "DIR", conflicts_with = "command", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    pages: Vec<ManPage>,
    /// With --out, the folder that the pages were written to.
    folder: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct ManPage {
    /// The page's file name, such as `chime-doctor.1`.
    name: String,
    roff: String,
}

impl Capability for Man {
    const NAME: &'static str = "man";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Read one page", "chime man doctor | man -l -"),
        ("Install every page", "chime man --out ~/.local/share/man/man1"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut root = cx.catalog.command().disable_help_subcommand(true);
        root.build();
        let Some(out) = self.out else {
            let mut command = &root;
            for word in self.command.iter().flat_map(|word| word.split(' ')) {
                command = subcommand(command, word)?;
            }
            return Ok(Report { pages: vec![page(command)], folder: None });
        };

        let folder = cx.resolve(&out)?;
        std::fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, &cause))?;
        let mut pending = vec![&root];
        let mut pages = Vec::new();
        while let Some(command) = pending.pop() {
            let page = page(command);
            let file = folder.join(&page.name);
            std::fs::write(&file, &page.roff).map_err(|cause| Error::io("write", &file, &cause))?;
            pages.push(page);
            pending.extend(command.get_subcommands());
        }
        Ok(Report { pages, folder: Some(paths::to_text(&folder)) })
    }
}

fn subcommand<'a>(command: &'a Command, word: &str) -> Result<&'a Command> {
    let names = || command.get_subcommands().map(Command::get_name);
    command
        .find_subcommand(word)
        .ok_or_else(|| Error::unknown(Code::UnknownCommand, "command", word, names(), "see `chime --help`"))
}

fn page(command: &Command) -> ManPage {
    let source = concat!("chime ", env!("CARGO_PKG_VERSION"));
    let man = clap_mangen::Man::new(command.clone().after_help(None::<&str>)).source(source);
    let mut roff = Vec::new();
    // clap_mangen would run the examples together in a section called EXTRA.
    let mut examples = Roff::new();
    examples.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in command.get_after_help().map(ToString::to_string).unwrap_or_default().lines().skip(1) {
        examples.text([roman(line.trim())]);
    }
    examples.control("fi", []);
    man.render(&mut roff).and_then(|()| examples.to_writer(&mut roff)).expect("writing to memory cannot fail");
    ManPage { name: man.get_filename(), roff: String::from_utf8_lossy(&roff).into_owned() }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        match &self.folder {
            Some(folder) => page.line(format!("Wrote {} to {}", count(self.pages.len(), "page"), page.path(folder))),
            None => {
                for man in &self.pages {
                    page.document(&man.roff);
                }
            }
        }
    }
}
