//! `chime mutations propose`: suggests a task or a setting, for the user to approve.

use super::QueuedMutation;
use crate::{
    capability::{Caller, Capability, Context, Effect, ToolPolicy},
    commands::{missions, tasks::TargetArgs, text_args},
    config::{Kind, SettingSpec},
    error::{Code, Error, Result},
    sys::{clock::Time, words::ellipsize},
    unattended::tasks::{History, mutation::Change},
};

const MAX_REASON_CHARS: usize = 2000;

/// Suggest a further task, or a change of a setting; nothing happens until the user approves it
#[derive(clap::Args)]
pub struct Propose {
    /// The task to suggest, which must make sense without other context
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    task: Option<String>,

    #[command(flatten)]
    target: TargetArgs,

    /// The key of a setting to change instead of suggesting a task, such as network.allow
    #[arg(long, value_name = "KEY")]
    setting: Option<String>,

    /// The setting's complete new value
    #[arg(long)]
    value: Option<String>,

    /// The reason for the suggestion
    #[arg(long, allow_hyphen_values = true, value_parser = text_args::parse)]
    reason: Option<String>,
}

impl Capability for Propose {
    const NAME: &'static str = "mutations propose";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Suggest a setting, as an agent would",
        "chime mutations propose --setting witnesses --value 2 --reason 'One missed a fault'",
    )];
    type Report = QueuedMutation;

    fn run(self, cx: &Context) -> Result<QueuedMutation> {
        // Permission is checked first, but the database is created only once the change is known to be valid.
        super::open_history(cx)?;
        let change = match (non_blank(self.task), non_blank(self.setting), non_blank(self.value)) {
            (Some(text), None, None) => Change::Task { task: self.target.draft(&text, cx)? },
            (None, Some(key), Some(value)) => setting_change(&key, value)?,
            _ => {
                let hint = "give a task, or a setting and a value";
                return Err(Error::new(Code::Usage, "it is not clear what is proposed", hint));
            }
        };

        let reason = non_blank(self.reason).map(|reason| ellipsize(&reason, MAX_REASON_CHARS));
        let history = History::create(cx.settings)?;
        if cx.caller == Caller::Model
            && let Some(objection) = history.objection_to(&change, Time::now()?)?
        {
            return Err(Error::new(Code::WrongState, objection, "leave it; a person can still make that change"));
        }
        let (id, mutation) = history.propose(change, reason, &missions::author(cx), Time::now()?)?;
        Ok(QueuedMutation::new(id, mutation))
    }
}

/// Trims an argument, and treats a blank one as absent.
fn non_blank(argument: Option<String>) -> Option<String> {
    argument.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Builds the change of a setting. Fails if the key is unknown or the value is invalid.
fn setting_change(key: &str, value: String) -> Result<Change> {
    let setting = SettingSpec::named(key)?;
    setting.check(&value)?;
    // A relative path would depend on the folder in which the user happens to approve it.
    if matches!(setting.kind, Kind::Path) && !value.starts_with(['/', '~']) {
        return Err(Error::new(Code::BadSetting, format!("`{value}` is a relative path"), "give a whole one"));
    }
    Ok(Change::Setting { key: setting.key.to_owned(), value })
}
