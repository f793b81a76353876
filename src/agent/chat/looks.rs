//! The `/settings` menu, in which the user tries out and saves each of the looks.

use crate::{
    capability::{Context, Menu, MenuItem},
    config::{
        Kind, Origin, SettingSpec, Settings, ThemeEntry, UI_BANNER, UI_BELL, UI_PROMPT, UI_STATUS_BORDER,
        UI_STATUS_ITEMS, UI_STATUS_LAYOUT, UI_STATUS_POSITION, UI_STATUS_STYLE, UI_THEME, split_list,
    },
    error::Result,
};

const LOOKS: [SettingSpec; 9] = [
    UI_THEME.spec(),
    UI_BANNER.spec(),
    UI_PROMPT.spec(),
    UI_STATUS_STYLE.spec(),
    UI_STATUS_POSITION.spec(),
    UI_STATUS_LAYOUT.spec(),
    UI_STATUS_BORDER.spec(),
    UI_STATUS_ITEMS.spec(),
    UI_BELL.spec(),
];
const PROMPTS: [&str; 6] = ["›", ">", "❯", "$", "λ", "→"];
const OTHER_PROMPT: &str = "another…";

/// Shows the menu until the user leaves it. Returns whether they asked to see all of chime's other settings.
pub fn run_menu(cx: &Context) -> Result<bool> {
    let mut selected = 0;
    loop {
        let mut items = Vec::new();
        for setting in &LOOKS {
            items.push(MenuItem::new(setting.key, current_value(setting, cx)?));
        }
        items.push(MenuItem::new("the other settings", "list them; /settings KEY VALUE saves one"));
        let menu = Menu { selected, preview: Some(&|_| {}), ..Menu::new("Change which setting?", items) };
        let Some(index) = cx.prompt.choose(&menu, cx.cancel) else { return Ok(false) };
        let Some(setting) = LOOKS.get(index) else { return Ok(true) };
        change(setting, setting.about, cx)?;
        selected = index;
    }
}

/// Lets the user pick a value for one setting, shows each as it is highlighted, and saves their choice.
pub fn change(setting: &SettingSpec, title: &str, cx: &Context) -> Result<()> {
    let values: Vec<MenuItem> = match setting.kind {
        Kind::Choices(choices) => return change_list(setting, choices, cx),
        Kind::Theme => ThemeEntry::all(cx.settings)?.iter().map(theme_item).collect(),
        Kind::Choice(choices) => choices.iter().map(|choice| MenuItem::new(*choice, "")).collect(),
        Kind::Switch => ["on", "off"].map(|choice| MenuItem::new(choice, "")).into(),
        _ => PROMPTS.into_iter().chain([OTHER_PROMPT]).map(|choice| MenuItem::new(choice, "")).collect(),
    };
    let current = current_value(setting, cx)?;
    let selected = values.iter().position(|value| value.label.eq_ignore_ascii_case(&current)).unwrap_or(0);
    let preview = |index: usize| show(&cx.settings.previewing(setting, &values[index].label), cx);
    let menu = Menu { selected, preview: Some(&preview), ..Menu::new(title, values.clone()) };

    let choice = match cx.prompt.choose(&menu, cx.cancel).map(|index| &values[index].label) {
        Some(label) if label == OTHER_PROMPT => cx.prompt.ask("Which sign? ", false, cx.cancel),
        choice => choice.cloned(),
    };
    let saved = choice.filter(|value| !value.is_empty()).map_or(Ok(()), |value| save(setting, &value, cx));
    show(cx.settings, cx);
    saved
}

fn theme_item(theme: &ThemeEntry) -> MenuItem {
    let detail = match theme.read() {
        Ok(palette) => palette.appearance.map(|appearance| appearance.to_string()).unwrap_or_default(),
        Err(error) => error.message,
    };
    MenuItem::new(&theme.name, detail)
}

/// Lets the user switch a list's items on and off. One that is switched on goes to the end.
fn change_list(setting: &SettingSpec, choices: &[&str], cx: &Context) -> Result<()> {
    let mut selected = 0;
    loop {
        let current = current_value(setting, cx)?.to_lowercase();
        let mut chosen: Vec<&str> = split_list(&current).collect();
        let hidden = choices.iter().filter(|choice| !chosen.contains(choice));
        let order: Vec<&str> = chosen.iter().chain(hidden).copied().collect();
        let to_item =
            |item: &&str| MenuItem::new(format!("[{}] {item}", if chosen.contains(item) { "x" } else { " " }), "");
        let menu =
            Menu { selected, ..Menu::new("Enter hides an item, or adds it at the end", order.iter().map(to_item)) };
        let Some(index) = cx.prompt.choose(&menu, cx.cancel) else { return Ok(()) };
        selected = index;

        if index < chosen.len() {
            chosen.remove(index);
        } else {
            chosen.push(order[index]);
        }
        // An empty value would mean the default, which is every item.
        save(setting, &if chosen.is_empty() { ",".to_owned() } else { chosen.join(", ") }, cx)?;
        show(cx.settings, cx);
    }
}

fn current_value(setting: &SettingSpec, cx: &Context) -> Result<String> {
    Ok(cx.settings.lookup(setting)?.0.unwrap_or_default())
}

fn save(setting: &SettingSpec, value: &str, cx: &Context) -> Result<()> {
    cx.settings.save(setting, Some(value), cx.cancel)?;
    if cx.settings.lookup(setting)?.1 == Origin::Env {
        cx.events.warn(&format!("{} is saved, but {} overrides it", setting.key, setting.variable));
    }
    Ok(())
}

/// Draws the screen, if there is one, with the looks of these settings.
pub fn show(settings: &Settings, cx: &Context) {
    if let Some(Err(error)) = cx.prompt.screen().map(|screen| screen.apply_settings(settings)) {
        cx.events.warn(&format!("{error}; {}", error.hint));
    }
}
