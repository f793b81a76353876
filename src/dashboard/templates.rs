//! Holds the templates, which escape all that they print, and the filters with which they format figures.

use std::sync::LazyLock;

use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, escape_formatter, value::Serde};

use super::{diff::Diff, widgets::WIDGETS};
use crate::{
    error::{Code, Error, Result},
    llm::spend::Usd,
    sys::{
        clock::{self, Time},
        size,
        text::{escape_invisible, escape_unprintable},
        words,
    },
};

pub const STYLE: &str = include_str!("assets/dashboard.css");
pub const SCRIPTS: [(&str, &str); 4] = [
    ("dashboard.js", include_str!("assets/dashboard.js")),
    ("arrange.js", include_str!("assets/arrange.js")),
    ("refresh.js", include_str!("assets/refresh.js")),
    ("send.js", include_str!("assets/send.js")),
];

const MACROS: &str = include_str!("templates/macros.html");
const TEMPLATES: [(&str, &str); 10] = [
    ("page", include_str!("templates/page.html")),
    ("review", include_str!("templates/review.html")),
    ("card", include_str!("templates/card.html")),
    ("item", include_str!("templates/item.html")),
    ("details", include_str!("templates/details.html")),
    ("mutation", include_str!("templates/mutation.html")),
    ("actions", include_str!("templates/actions.html")),
    ("session", include_str!("templates/session.html")),
    ("canvas", include_str!("templates/canvas.html")),
    ("problem", include_str!("templates/problem.html")),
];

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    // A field that a report has lost is then an error on the page, and not a silent gap.
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_formatter(|out, state, value| match value.as_str() {
        _ if value.is_none() => Ok(()),
        Some(text) if !value.is_safe() => escape_formatter(out, state, &printable(text).into()),
        _ => escape_formatter(out, state, value),
    });
    environment.set_loader(|name| Ok(source(name)));

    environment.add_filter("usd", |dollars: f64| Usd::from_dollars(dollars).to_string());
    environment.add_filter("bytes", size::format);
    environment.add_filter("duration", clock::format_millis);
    environment.add_filter("of", |number: usize, noun: &str| words::count(number, noun));
    environment
        .add_filter("first_line", |text: &str, limit: Option<usize>| words::first_line(text, limit.unwrap_or(140)));
    environment.add_filter("visible", |text: &str| escape_invisible(text));
    environment.add_filter("figure", |number: f64| ((number * 1000.0).round() / 1000.0).to_string());
    environment.add_filter("thousands", thousands);
    environment.add_filter("local", |time: &str| parse_time(time).map(|time| time.format_local("%b %-d, %H:%M")));
    environment
        .add_filter("ago", |time: &str| Some(clock::format_age(Time::now().ok()?.seconds_since(parse_time(time)?))));
    environment.add_filter("unix", |time: &str| parse_time(time).map(Time::unix_seconds));
    environment.add_filter("diff", |text: &str| Value::from(Serde(Diff::parse(text))));
    environment
});

/// Returns a template's text. Each has the macros under the name `ui`.
fn source(name: &str) -> Option<String> {
    if name == "macros" {
        return Some(MACROS.to_owned());
    }
    let widget = name.strip_prefix("widgets/").and_then(|id| WIDGETS.iter().find(|widget| widget.id == id));
    let text =
        widget.map(|widget| widget.template).or_else(|| Some(TEMPLATES.iter().find(|(other, _)| *other == name)?.1))?;
    Some(format!(r#"{{% import "macros" as ui %}}{text}"#))
}

/// Escapes control characters and those that reorder text, by which code could be made to read as other code.
fn printable(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\t', "    ");
    text.split('\n').map(escape_unprintable).collect::<Vec<_>>().join("\n")
}

fn parse_time(text: &str) -> Option<Time> {
    serde_json::from_value(text.into()).ok()
}

/// Formats a number with a comma before each three digits.
fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Fills a template, and returns HTML that another template may print as it is.
pub fn render(name: &str, variables: Value) -> Result<Value> {
    let html = ENVIRONMENT.get_template(name).and_then(|template| template.render(variables));
    let to_error = |cause| Error::new(Code::Incomplete, format!("this cannot be drawn: {cause}"), "report it as a bug");
    Ok(Value::from_safe_string(html.map_err(to_error)?.trim().to_owned()))
}
