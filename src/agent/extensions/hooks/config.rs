//! Reads the files that define hooks, which have the shape of Claude Code's.

use std::{path::PathBuf, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::matcher::Matcher;
use crate::{
    agent::extensions::{BadFile, Root, Source, front_matter::ParseError},
    sys::{
        jsonc, lenient_json, names, paths,
        words::{self, display_as_json},
    },
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// Claude Code's other events, which chime does not have.
#[rustfmt::skip]
const OTHER_EVENTS: &[&str] = &[
    "Notification", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "SessionEnd", "PermissionRequest",
    "PostToolUseFailure", "Setup", "TaskCompleted", "TeammateIdle", "ConfigChange", "WorktreeCreate", "WorktreeRemove",
];

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub enum HookEvent {
    SessionStart,
    UserPromptSubmit,
    PreToolUse,
    PostToolUse,
    Stop,
}
display_as_json!(HookEvent);

impl HookEvent {
    const ALL: [Self; 5] =
        [Self::SessionStart, Self::UserPromptSubmit, Self::PreToolUse, Self::PostToolUse, Self::Stop];
}

pub struct Hook {
    pub event: HookEvent,
    pub matcher: Matcher,
    /// The shell command, or the reason why the hook cannot be run.
    pub command: Result<String, String>,
    pub timeout: Duration,
    pub is_sandboxed: bool,
}

/// One file's hooks.
pub struct HookFile {
    pub path: PathBuf,
    pub source: Source,
    pub package_folder: Option<PathBuf>,
    pub hooks: Vec<Hook>,
    /// A hash of the file's hooks as they are written, which the user's trust is tied to.
    pub hash: String,
    pub problems: Vec<BadFile>,
    /// Notes on what the file has that chime does not use.
    pub notes: Vec<String>,
    /// Whether the file turns off its own hooks and those of the files beside it.
    disables_all: bool,
}

#[derive(Deserialize)]
struct Group {
    matcher: Option<String>,
    hooks: Vec<Handler>,
}

#[derive(Deserialize)]
struct Handler {
    #[serde(rename = "type")]
    kind: Option<String>,
    command: Option<String>,
    /// The time limit in seconds.
    timeout: Option<f64>,
    sandbox: Option<bool>,
    #[serde(rename = "if")]
    condition: Option<String>,
}

impl Hook {
    /// Returns a hook that stands for one that could not be read, so that a guard never goes missing unnoticed.
    fn broken(event: HookEvent, reason: String) -> Self {
        Self { event, matcher: Matcher::default(), command: Err(reason), timeout: DEFAULT_TIMEOUT, is_sandboxed: true }
    }
}

impl HookFile {
    /// Reads the files of one folder that have any hooks.
    pub fn read_all(root: &Root) -> Vec<Self> {
        let names: &[&str] = match root.source {
            Source::Package => &["hooks.json", "hooks/hooks.json"],
            Source::Project if root.folder.ends_with(".claude") => {
                &["hooks.json", "settings.json", "settings.local.json"]
            }
            _ => &["hooks.json"],
        };
        let existing = names.iter().map(|name| root.folder.join(name)).filter(|path| path.symlink_metadata().is_ok());
        let mut files: Vec<Self> = existing.map(|path| Self::read(path, root)).collect();
        let is_disabled = files.iter().any(|file| file.disables_all);
        files.retain(|file| {
            !is_disabled && (!file.hooks.is_empty() || !file.problems.is_empty() || !file.notes.is_empty())
        });
        files
    }

    fn read(path: PathBuf, root: &Root) -> Self {
        let mut file = Self {
            source: root.source,
            package_folder: root.package_folder(),
            hooks: Vec::new(),
            hash: String::new(),
            problems: Vec::new(),
            notes: Vec::new(),
            disables_all: false,
            path,
        };
        let text = match root.read(&file.path) {
            Ok(text) => text,
            Err(error) => {
                let problem = BadFile::new(&file.path, error);
                return file.with_unknown_hooks(problem, true);
            }
        };
        file.hash = words::sha256_hex(&text);
        let content = match jsonc::parse::<serde_json::Map<String, Value>>(&text, &file.path) {
            Ok(content) => content.unwrap_or_default(),
            Err(error) => {
                let problem = BadFile {
                    path: paths::to_text(&file.path),
                    line: jsonc::line_of_error(&error).unwrap_or(1),
                    error,
                };
                return file.with_unknown_hooks(problem, names::normalise_key(&text).contains("pretooluse"));
            }
        };

        // Claude Code's settings hold much else, which changes often and runs nothing here.
        let is_settings = paths::file_name(&file.path).starts_with("settings");
        let content = Value::Object(content);
        file.disables_all = lenient_json::get(&content, "disableAllHooks") == Some(&Value::Bool(true));
        let events = match lenient_json::get(&content, "hooks") {
            Some(events) => events.clone(),
            None if is_settings => return file,
            // The events are at the top level then, beside plain values such as a description.
            None => {
                let entries = content
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(_, value)| value.is_array() || value.is_object());
                entries.map(|(name, groups)| (name.clone(), groups.clone())).collect()
            }
        };
        if is_settings {
            file.hash = words::sha256_hex(events.to_string());
        }
        match events.as_object() {
            Some(events) => {
                for (name, groups) in events {
                    file.add_event(name, groups, &text);
                }
            }
            None => file.add_problem(
                HookEvent::PreToolUse,
                line_of("hooks", &text),
                "`hooks` must be an object of events".to_owned(),
            ),
        }
        file
    }

    fn with_unknown_hooks(mut self, problem: BadFile, may_have_guards: bool) -> Self {
        if may_have_guards {
            self.hooks.push(Hook::broken(HookEvent::PreToolUse, problem.error.message.clone()));
        }
        self.problems.push(problem);
        self
    }

    fn add_event(&mut self, name: &str, groups: &Value, text: &str) {
        let line = line_of(name, text);
        let distance =
            |event: &HookEvent| strsim::osa_distance(&names::normalise_key(name), &event.to_string().to_lowercase());
        let nearest = HookEvent::ALL.into_iter().min_by_key(distance).unwrap_or(HookEvent::PreToolUse);
        match distance(&nearest) {
            0 => {}
            1 | 2 if !OTHER_EVENTS.contains(&name) => {
                return self.add_problem(
                    nearest,
                    line,
                    format!("no event is called `{name}`; did you mean `{nearest}`?"),
                );
            }
            _ => return self.notes.push(format!("in {}, the hooks for {name} never run", self.path.display())),
        }

        let Some(groups) = groups.as_array() else {
            return self.add_problem(nearest, line, format!("`{name}` must be a list"));
        };
        for group in groups {
            if let Err(reason) = jsonc::from_value(group).and_then(|group| self.add_group(nearest, group, line)) {
                self.add_problem(nearest, line, format!("a hook for {name} is wrong: {reason}"));
            }
        }
    }

    fn add_group(&mut self, event: HookEvent, Group { matcher, hooks }: Group, line: usize) -> Result<(), String> {
        // A wrong matcher is an error even in a group with no hooks yet.
        Matcher::new(matcher.as_deref(), None)?;
        for Handler { kind, command, timeout, sandbox, condition } in hooks {
            let matcher = Matcher::new(matcher.as_deref(), condition.as_deref())?;
            let command = match (kind.as_deref(), command.filter(|command| !command.trim().is_empty())) {
                (None | Some("command"), Some(command)) => Ok(command),
                (None | Some("command"), None) => Err(format!("a hook for {event} has no `command`")),
                (Some(kind), _) => {
                    Err(format!("a hook for {event} has the type `{kind}`, and chime runs only commands"))
                }
            };
            let command = command.map_err(|reason| self.record_problem(line, reason));
            let timeout = match timeout {
                Some(seconds) => Duration::try_from_secs_f64(seconds)
                    .ok()
                    .filter(|time| !time.is_zero())
                    .ok_or("`timeout` must be a positive number of seconds")?,
                None => DEFAULT_TIMEOUT,
            };
            if sandbox == Some(false) && self.source != Source::User {
                self.notes.push(format!(
                    "in {}, `sandbox` has no effect: only your own file may turn it off",
                    self.path.display()
                ));
            }
            let is_sandboxed = sandbox != Some(false) || self.source != Source::User;
            self.hooks.push(Hook { event, matcher, command, timeout, is_sandboxed });
        }
        Ok(())
    }

    fn add_problem(&mut self, event: HookEvent, line: usize, reason: String) {
        let message = self.record_problem(line, reason);
        self.hooks.push(Hook::broken(event, message));
    }

    /// Records a problem, and returns its whole message.
    fn record_problem(&mut self, line: usize, reason: String) -> String {
        let problem =
            BadFile::new(&self.path, ParseError::at(line, reason, "correct it, and check it with `chime hooks list`"));
        let message = problem.error.message.clone();
        self.problems.push(problem);
        message
    }
}

/// Returns the number of the first line that has this key.
fn line_of(key: &str, text: &str) -> usize {
    text.lines().position(|line| line.contains(&format!("\"{key}\""))).map_or(1, |index| index + 1)
}
