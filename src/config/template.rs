//! Fills in the `{VARIABLE}` placeholders of a provider's address or header. `{FIRST|SECOND}` takes the first of
//! several variables that is set. Any other text in braces, such as JSON, is left as it is.

use std::ops::Range;

use super::Keys;

/// Replaces each placeholder with its value. If none of a placeholder's variables is set, returns the first one's name.
pub fn expand<'a>(template: &'a str, keys: &Keys) -> Result<String, &'a str> {
    let mut expanded = String::new();
    let mut copied_up_to = 0;
    for (range, names) in placeholders(template) {
        expanded += &template[copied_up_to..range.start];
        expanded += &names.iter().find_map(|name| keys.get(name)).ok_or(names[0])?;
        copied_up_to = range.end;
    }
    Ok(expanded + &template[copied_up_to..])
}

/// Returns the names of all the variables that `template` uses.
pub fn variables(template: &str) -> impl Iterator<Item = &str> {
    placeholders(template).flat_map(|(_, names)| names)
}

/// Returns each placeholder's position, with its braces, and its variables' names.
fn placeholders(template: &str) -> impl Iterator<Item = (Range<usize>, Vec<&str>)> {
    template.match_indices('{').filter_map(|(start, _)| {
        let (inner, _) = template[start + 1..].split_once('}')?;
        let names: Vec<&str> = inner.split('|').collect();
        let is_name = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        // People often write `${NAME}`, as they would in a shell.
        let range_start = if template[..start].ends_with('$') { start - 1 } else { start };
        names.iter().all(is_name).then_some((range_start..start + inner.len() + 2, names))
    })
}
