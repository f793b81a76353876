//! Parses enough of a Makefile or justfile to tell what each target runs.

use std::collections::HashMap;

/// The most targets of one rule that get its recipe.
const MAX_TARGETS_PER_RULE: usize = 16;

/// A target's prerequisites and commands.
#[derive(Default)]
pub struct Recipe {
    pub prerequisites: Vec<String>,
    /// The commands, with simple variables expanded.
    pub lines: Vec<String>,
}

/// Returns the recipe of each target, by name.
pub fn parse(text: &str) -> HashMap<String, Recipe> {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let mut recipes: HashMap<String, Recipe> = HashMap::new();
    let mut variables = HashMap::new();
    let mut current_targets: Vec<&str> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
        let mut prerequisites = "";
        let mut command = line;
        // A line that is not indented sets a variable or starts a rule.
        if !line.starts_with([' ', '\t']) {
            let Some(separator) = line.find([':', '=']) else { continue };
            let left = &line[..separator];
            let right = line[separator..].trim_start_matches(':');
            if let Some(value) = right.strip_prefix('=') {
                variables.insert(left.trim_end_matches(['?', '+', ' ', '\t']), value.trim());
                current_targets.clear();
                continue;
            }
            current_targets = left.split_whitespace().map(|name| name.trim_start_matches('@')).collect();
            let right = right.split('#').next().unwrap_or(right);
            (prerequisites, command) = right.split_once(';').unwrap_or((right, ""));
        }

        for name in current_targets.iter().filter(|name| !name.starts_with('.')).take(MAX_TARGETS_PER_RULE) {
            let recipe = recipes.entry((*name).to_owned()).or_default();
            recipe.prerequisites.extend(prerequisites.split_whitespace().map(str::to_owned));
            if !command.trim().is_empty() {
                recipe.lines.push(command.trim().to_owned());
            }
        }
    }

    for line in recipes.values_mut().flat_map(|recipe| &mut recipe.lines) {
        *line = expand(line, &variables);
    }
    recipes
}

/// Expands one level of `$(NAME)`, `${NAME}` and `{{NAME}}`.
fn expand(line: &str, variables: &HashMap<&str, &str>) -> String {
    let pieces = line.split_inclusive([')', '}']).map(|piece| {
        let expanded = ["$(", "${", "{{"].iter().find_map(|opening| {
            let (before, name) = piece.rsplit_once(opening)?;
            Some(format!("{before}{} ", variables.get(name.trim_end_matches([')', '}']).trim())?))
        });
        expanded.unwrap_or_else(|| piece.to_owned())
    });
    pieces.collect()
}
