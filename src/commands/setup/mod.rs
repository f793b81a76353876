//! `chime setup`: walks a user through the settings that matter first.

pub mod provider;
mod steps;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{chat::looks, run_chime},
    capability::{Capability, Context, Effect, Menu, MenuItem, Page, Render, Styled, ToolPolicy},
    config::{DEVELOPER_DIR, Settings, UI_THEME},
    error::{Code, Error, Result},
    project::git,
    sys::{paths, store},
};

/// The file in chime's folder whose existence says that the set-up has been offered.
const OFFERED_FILE: &str = "setup-offered";

type Step = fn(&Context) -> Result<()>;

const STEPS: [Step; 6] = [
    |cx| provider::choose("1/6 Which model provider? Only chat, code and run need one.", cx).map(drop),
    steps::projects_folder,
    steps::web_search,
    steps::index,
    |cx| looks::change(&UI_THEME.spec(), "5/6 Which colours? `auto` has your terminal's own.", cx),
    steps::name,
];

/// Set up chime step by step: a model, your projects' folder, web search, the index, a theme and your name
///
/// chime looks for keys, gcloud and model servers on this machine. You can skip any step, and run it again at any
/// time. It ends with the doctor's scores of your repositories.
#[derive(clap::Args)]
pub struct Setup {
    /// Ask first whether to set up
    #[arg(long, hide = true)]
    offer: bool,
}

/// The empty report of the set-up, which is interactive and prints no JSON.
#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(skip)]
    was_declined: bool,
}

/// Returns whether the user has never set anything, talked with a model, or been offered the set-up.
pub fn is_first_run(settings: &Settings) -> bool {
    let is_missing = |name| settings.data_path(name).is_ok_and(|path| !path.exists());
    ["config.json", "sessions", OFFERED_FILE].into_iter().all(is_missing)
}

impl Capability for Setup {
    const NAME: &'static str = "setup";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const USES_SCREEN: bool = true;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Set up chime, or change a choice", "chime setup")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if cx.is_json || !cx.prompt.is_interactive() {
            let hint = "in a script, use `chime login` and `chime config set`";
            return Err(Error::new(Code::Usage, "`setup` asks questions on a terminal, and has no --json", hint));
        }
        store::write_private(&cx.settings.data_path(OFFERED_FILE)?, b"")?;
        if self.offer {
            let items = [MenuItem::new("Set up chime", "six steps; each can be skipped"), MenuItem::new("Not now", "")];
            if cx.prompt.choose(&Menu::new("Welcome to chime.", items), cx.cancel) != Some(0) {
                return Ok(Report { was_declined: true });
            }
        }

        let skip_key = if cx.prompt.screen().is_some() { "Esc" } else { "Enter" };
        cx.prompt.show_on_stderr(&|page| {
            page.line("Setting up chime. ".strong() + format!("{skip_key} skips a step.").faint())
        });
        for step in STEPS {
            let result = step(cx);
            cx.cancel.check()?;
            // A step that fails must not keep the user from the others.
            if let Err(error) = result {
                cx.prompt.show_outcome(&error.into());
            }
        }
        show_board(cx)?;
        Ok(Report { was_declined: false })
    }
}

/// Shows the doctor's scores of the projects' folder, or else of the registry or the current repository.
fn show_board(cx: &Context) -> Result<()> {
    let folder = cx.settings.get(&DEVELOPER_DIR)?;
    let folder_text = paths::to_text(&folder);
    let arguments: &[&str] = if folder.is_dir() {
        &["doctor", "--root", &folder_text]
    } else if cx.settings.data_path("projects.json")?.exists() {
        &["doctor", "--all"]
    } else if git::enclosing_root(cx.folder).is_some() {
        &["doctor"]
    } else {
        cx.events.inform("chime knows no repositories yet; `chime doctor --root DIR` scores those in a folder");
        return Ok(());
    };
    cx.prompt.show_outcome(&run_chime(arguments, cx)?);
    Ok(())
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.was_declined {
            page.line(
                "chime setup".command() + " does this later, and " + "chime --help".command() + " lists the commands.",
            );
            return;
        }
        page.line("");
        page.line("Next:".strong());
        let commands = [
            ("chime status --all", "which repositories need attention"),
            ("chime doctor", "a fix for each finding, in a repository"),
            ("chime code", "have a model edit it"),
        ];
        for (command, purpose) in commands {
            page.item(("  ".plain() + command.command()).padded(22), purpose);
        }
    }
}
