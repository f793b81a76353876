//! Translates between chime's tools and the names that Claude Code has for them, which agent files and hooks use.

use serde_json::{Map, Value};

/// Each of Claude Code's tools, with the tools of chime that do its work. A tool with none has no counterpart.
const TOOLS: &[(&str, &[&str])] = &[
    ("Read", &["file_read"]),
    ("Write", &["file_write"]),
    ("Edit", &["file_replace", "file_insert", "file_undo"]),
    ("MultiEdit", &["file_replace", "file_insert"]),
    ("Glob", &["file_find"]),
    ("LS", &["file_find"]),
    ("Grep", &["file_grep"]),
    ("Bash", &["shell"]),
    ("BashOutput", &["shell_output"]),
    ("TaskOutput", &["shell_output"]),
    ("KillShell", &["shell_stop"]),
    ("KillBash", &["shell_stop"]),
    ("TaskStop", &["shell_stop"]),
    ("WebFetch", &["web_fetch"]),
    ("WebSearch", &["web_search"]),
    ("TodoWrite", &["todo"]),
    ("TaskCreate", &["todo"]),
    ("TaskUpdate", &["todo"]),
    ("Task", &["subagent"]),
    ("Agent", &["subagent"]),
    ("Skill", &["skills_list", "skills_show"]),
    ("ExitPlanMode", &["show_plan"]),
    ("AskUserQuestion", &[]),
    ("EnterPlanMode", &[]),
    ("LSP", &[]),
    ("NotebookEdit", &[]),
    ("NotebookRead", &[]),
    ("SendMessage", &[]),
    ("SlashCommand", &[]),
    ("TaskGet", &[]),
    ("TaskList", &[]),
    ("TeamCreate", &[]),
    ("TeamDelete", &[]),
    ("TodoRead", &[]),
];

/// Each argument of chime's tools that Claude Code has under another name.
pub const ARGUMENTS: &[(&str, &str, &str)] = &[
    ("file_read", "path", "file_path"),
    ("file_write", "path", "file_path"),
    ("file_write", "text", "content"),
    ("file_replace", "path", "file_path"),
    ("file_replace", "oldText", "old_string"),
    ("file_replace", "text", "new_string"),
    ("file_insert", "path", "file_path"),
    ("file_insert", "text", "new_string"),
    ("file_undo", "path", "file_path"),
    ("shell", "background", "run_in_background"),
    ("subagent", "agent", "subagent_type"),
    ("subagent", "task", "prompt"),
];

/// Returns chime's tools for one of Claude Code's, or `None` if Claude Code has no tool of that name.
pub fn to_chime(claude_name: &str) -> Option<&'static [&'static str]> {
    TOOLS.iter().find(|(name, _)| name.eq_ignore_ascii_case(claude_name)).map(|(_, tools)| *tools)
}

/// Returns Claude Code's names for one of chime's tools, with the usual one first.
pub fn from_chime(tool: &str) -> impl Iterator<Item = &'static str> {
    TOOLS.iter().filter(move |(_, tools)| tools.contains(&tool)).map(|(name, _)| *name)
}

/// Renames the arguments that a model has given under Claude Code's names, which many are trained on.
pub fn with_own_argument_names(tool: &str, mut arguments: Map<String, Value>) -> Map<String, Value> {
    for (_, own_name, claude_name) in ARGUMENTS.iter().filter(|(name, ..)| *name == tool) {
        if !arguments.contains_key(*own_name)
            && let Some(value) = arguments.shift_remove(*claude_name)
        {
            arguments.insert((*own_name).to_owned(), value);
        }
    }
    arguments
}
