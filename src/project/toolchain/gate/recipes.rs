//! Reads as much of a Makefile or justfile as is needed to see what a target runs.

use std::collections::HashMap;

#[derive(Default)]
pub struct Recipe {
    pub prerequisites: Vec<String>,
    /// With plain variables filled in.
    pub lines: Vec<String>,
}

pub fn parse(text: &str) -> HashMap<String, Recipe> {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let mut recipes: HashMap<String, Recipe> = HashMap::new();
    let mut variables = HashMap::new();
    let mut current: Vec<&str> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
        let (mut prerequisites, mut command) = ("", line);
        if !line.starts_with([' ', '\t']) {
            let Some(at) = line.find([':', '=']) else { continue };
            let (left, right) = (&line[..at], line[at..].trim_start_matches(':'));
            if let Some(value) = right.strip_prefix('=') {
                variables.insert(left.trim_end_matches(['?', '+', ' ', '\t']), value.trim());
                current.clear();
                continue;
            }
            current = left.split_whitespace().map(|name| name.trim_start_matches('@')).collect();
            let right = right.split('#').next().unwrap_or(right);
            (prerequisites, command) = right.split_once(';').unwrap_or((right, ""));
        }
        for name in current.iter().filter(|name| !name.starts_with('.')).take(16) {
            let recipe = recipes.entry((*name).to_owned()).or_default();
            recipe.prerequisites.extend(prerequisites.split_whitespace().map(str::to_owned));
            recipe.lines.extend((!command.trim().is_empty()).then(|| command.trim().to_owned()));
        }
    }
    recipes.values_mut().flat_map(|recipe| &mut recipe.lines).for_each(|line| *line = expand(line, &variables));
    recipes
}

/// One level of `$(NAME)`, `${NAME}` and `{{NAME}}`.
fn expand(line: &str, variables: &HashMap<&str, &str>) -> String {
    let pieces = line.split_inclusive([')', '}']).map(|piece| {
        let filled = ["$(", "${", "{{"].iter().find_map(|opening| {
            let (before, name) = piece.rsplit_once(opening)?;
            Some(format!("{before}{} ", variables.get(name.trim_end_matches([')', '}']).trim())?))
        });
        filled.unwrap_or_else(|| piece.to_owned())
    });
    pieces.collect()
}
