use super::Queued;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::{missions, tasks::Place, text_args},
    config::{Kind, SettingSpec},
    error::{Code, Error, Result},
    sys::{clock::Time, words::shortened},
    unattended::tasks::{History, mutation::Change},
};

const REASON_CHARS: usize = 2000;

/// Suggest a further task, or a change of a setting; nothing happens until a person approves it
#[derive(clap::Args)]
pub struct Propose {
    /// The task, whole in itself
    #[arg(allow_hyphen_values = true, value_parser = text_args::parse)]
    task: Option<String>,

    #[command(flatten)]
    place: Place,

    /// In place of a task: the setting's key, such as network.allow
    #[arg(long, value_name = "KEY")]
    setting: Option<String>,

    /// Its whole new value
    #[arg(long)]
    value: Option<String>,

    /// Why
    #[arg(long, allow_hyphen_values = true, value_parser = text_args::parse)]
    reason: Option<String>,
}

impl Capability for Propose {
    const NAME: &'static str = "mutations propose";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("As an agent would", "chime mutations propose --setting witnesses --value 2 --reason 'One missed a fault'")];
    type Report = Queued;

    fn run(self, cx: &Context) -> Result<Queued> {
        super::history(cx)?;
        let filled = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let change = match (filled(self.task), filled(self.setting), filled(self.value)) {
            (Some(text), None, None) => Change::Task { task: self.place.wish(&text, cx)? },
            (None, Some(key), Some(value)) => {
                let setting = SettingSpec::named(&key)?;
                setting.check(&value)?;
                // Else it would mean whichever folder the person approves it in.
                if matches!(setting.kind, Kind::Path) && !value.starts_with(['/', '~']) {
                    return Err(Error::new(
                        Code::BadSetting,
                        format!("`{value}` is a relative path"),
                        "give a whole one",
                    ));
                }
                Change::Setting { key: setting.key.to_owned(), value }
            }
            _ => {
                return Err(Error::new(
                    Code::Usage,
                    "it is not clear what is proposed",
                    "give a task, or a setting and a value",
                ));
            }
        };
        let reason = filled(self.reason).map(|reason| shortened(&reason, REASON_CHARS));
        History::create(cx.settings)?.propose(change, reason, &missions::author(cx), Time::now()?).map(Queued::from)
    }
}
