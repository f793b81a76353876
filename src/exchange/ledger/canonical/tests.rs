//! Property tests for the canonical JSON reader, with serde_json as the oracle.

use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{MAX_DEPTH, Object, ParseError};

/// Returns the canonical form of any JSON value. The reader exposes only the values of an object, so this wraps one.
fn canonicalize(json: &str) -> Result<String, ParseError> {
    let object = Object::parse(&format!("{{\"value\":{json}}}"))?.unwrap();
    Ok(object.canonical_json("value").unwrap().to_owned())
}

/// Generates short strings that are rich in escapes, and in characters whose UTF-8 and UTF-16 orders differ.
fn any_string() -> impl Strategy<Value = String> {
    let awkward = select(vec!['a', ' ', '"', '\\', '/', '\n', '\0', '\u{1f}', '\u{7f}', 'é', '\u{fb33}', '😀']);
    vec(prop_oneof![3 => awkward, 1 => any::<char>()], 0..4).prop_map(|chars| chars.into_iter().collect())
}

/// Generates JSON values. The numbers are ones that serde_json and JavaScript print alike.
fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-(1_i64 << 53)..1 << 53).prop_map(Value::from),
        any::<i32>().prop_map(|whole| Value::from(f64::from(whole) + 0.25)),
        any_string().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 32, 5, |inner| {
        prop_oneof![
            1 => vec(inner.clone(), 0..5).prop_map(Value::from),
            2 => btree_map(any_string(), inner, 0..5).prop_map(|members| members.into_iter().collect()),
        ]
    })
}

/// A writer of JSON whose key order, white space and escapes are picked by a repeating list of choices.
struct VariedWriter(std::iter::Cycle<std::vec::IntoIter<u8>>);

impl VariedWriter {
    fn new(choices: Vec<u8>) -> Self {
        Self(choices.into_iter().cycle())
    }

    fn choose(&mut self, options: usize) -> usize {
        usize::from(self.0.next().unwrap()) % options
    }

    fn space(&mut self) -> &'static str {
        ["", " ", "\t", "\r\n  "][self.choose(4)]
    }

    fn string(&mut self, text: &str) -> String {
        let mut inside = String::new();
        for character in text.chars() {
            if self.choose(2) == 0 {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    inside += &format!("\\u{unit:04X}");
                }
            } else {
                let quoted = Value::from(character.to_string()).to_string();
                inside += &quoted[1..quoted.len() - 1];
            }
        }
        format!("{}\"{inside}\"{}", self.space(), self.space())
    }

    /// Writes an object from members that are already written, in a shuffled order.
    fn object(&mut self, mut members: Vec<String>) -> String {
        for last in 1..members.len() {
            members.swap(last, self.choose(last + 1));
        }
        format!("{{{}{}}}", members.join(","), self.space())
    }

    fn member(&mut self, key: &str, value: &Value) -> String {
        format!("{}:{}", self.string(key), self.value(value))
    }

    fn value(&mut self, value: &Value) -> String {
        let json = match value {
            Value::String(text) => self.string(text),
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| self.value(item)).collect();
                format!("[{}{}]", items.join(","), self.space())
            }
            Value::Object(members) => {
                let members = members.iter().map(|(key, value)| self.member(key, value)).collect();
                self.object(members)
            }
            scalar => scalar.to_string(),
        };
        format!("{}{json}{}", self.space(), self.space())
    }
}

fn any_choices() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 1..32)
}

/// Sorts the keys of every object by UTF-16 code units, as RFC 8785 does.
fn with_sorted_keys(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_sorted_keys).collect(),
        Value::Object(members) => {
            let mut members: Vec<_> = members.into_iter().collect();
            members.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
            members.into_iter().map(|(key, value)| (key, with_sorted_keys(value))).collect()
        }
        scalar => scalar,
    }
}

/// Wraps `json` in one level for each element of `levels`: an object for true, and an array for false.
fn nest(mut json: String, levels: &[bool]) -> String {
    for is_object in levels {
        json = if *is_object { format!("{{\"a\":{json}}}") } else { format!("[0,{json}]") };
    }
    json
}

/// Generates pieces of JSON syntax, both valid and broken.
fn any_fragment() -> impl Strategy<Value = &'static str> {
    select(vec![
        "", "{", "}", "[", "]", ",", ":", "\"", "\\", "\\u", "\\ud83d", "\\ude00", "\\/", "0", "1", "-", "+", ".", "e",
        "E999", "true", "nul", " ", "\n", "\0", "é", "😀",
    ])
}

/// Checks that the reader and serde_json agree on whether `json` is well formed.
///
/// With `IgnoredAny`, serde_json checks only the grammar, so it too accepts lone surrogates and huge numbers.
fn check_grammar(json: &str) -> Result<(), TestCaseError> {
    let is_valid = serde_json::from_str::<IgnoredAny>(json).is_ok();
    match Object::parse(json) {
        Ok(object) => {
            prop_assert!(is_valid, "accepted {json:?}");
            prop_assert_eq!(object.is_some(), json.trim_start().starts_with('{'));
        }
        Err(ParseError::Syntax(offset)) => {
            prop_assert!(!is_valid, "refused {json:?}");
            prop_assert!(offset <= json.len());
        }
        Err(ParseError::DuplicateKey(_) | ParseError::TooDeep) => {}
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8785),
        failure_persistence: None,
        cases: 256,
        ..Default::default()
    })]

    #[test]
    fn key_order_white_space_and_escapes_do_not_change_the_canonical_text(
        value in any_value(),
        choices in any_choices(),
    ) {
        let varied = VariedWriter::new(choices).value(&value);
        prop_assert_eq!(canonicalize(&varied).unwrap(), with_sorted_keys(value).to_string());
    }

    #[test]
    fn the_canonical_text_is_stable_and_has_the_same_value(value in any_value(), choices in any_choices()) {
        let canonical = canonicalize(&VariedWriter::new(choices).value(&value)).unwrap();
        prop_assert_eq!(&canonicalize(&canonical).unwrap(), &canonical);
        prop_assert_eq!(serde_json::from_str::<Value>(&canonical).unwrap(), value);
    }

    #[test]
    fn a_number_keeps_its_value_in_any_notation(number in any::<f64>()) {
        prop_assume!(number.is_finite());
        let canonical = canonicalize(&format!("{number:E}")).unwrap();
        prop_assert_eq!(canonical.parse::<f64>().unwrap(), number);
        prop_assert_eq!(canonicalize(&number.to_string()).unwrap(), canonical);
    }

    #[test]
    fn only_lone_surrogates_stay_escaped(units in vec(prop_oneof![0xD800_u16..0xE000, 0x61_u16..0x7B], 0..8)) {
        let escaped: String = units.iter().map(|unit| format!("\\u{unit:04X}")).collect();
        let object = Object::parse(&format!("{{\"text\":\"{escaped}\"}}")).unwrap().unwrap();
        let lone_surrogates = char::decode_utf16(units.iter().copied()).filter(Result::is_err).count();
        prop_assert_eq!(object.canonical_json("text").unwrap().matches("\\ud").count(), lone_surrogates);
        prop_assert_eq!(object.text("text").unwrap(), String::from_utf16_lossy(&units));
    }

    #[test]
    fn a_duplicate_key_is_refused_at_any_depth_however_it_is_escaped(
        members in btree_map(any_string(), any::<bool>().prop_map(Value::from), 1..6),
        repeated in any::<Index>(),
        levels in vec(any::<bool>(), 0..MAX_DEPTH),
        choices in any_choices(),
    ) {
        let mut writer = VariedWriter::new(choices);
        let key = members.keys().nth(repeated.index(members.len())).unwrap();
        let mut written: Vec<String> = members.iter().map(|(key, value)| writer.member(key, value)).collect();
        let without_duplicate = nest(writer.object(written.clone()), &levels);
        prop_assert!(Object::parse(&without_duplicate).is_ok());

        written.push(writer.member(key, &Value::Null));
        match Object::parse(&nest(writer.object(written), &levels)).err() {
            Some(ParseError::DuplicateKey(found)) => prop_assert_eq!(found, Value::from(key.as_str()).to_string()),
            other => prop_assert!(false, "expected a duplicate key, got {other:?}"),
        }
    }

    #[test]
    fn nesting_is_refused_only_past_the_limit(levels in vec(any::<bool>(), MAX_DEPTH - 3..MAX_DEPTH + 4)) {
        let error = Object::parse(&nest("1".to_owned(), &levels)).err();
        prop_assert_eq!(error.is_some(), levels.len() > MAX_DEPTH);
        prop_assert!(matches!(error, None | Some(ParseError::TooDeep)));
    }

    #[test]
    fn arbitrary_input_never_panics(bytes in vec(any::<u8>(), 0..64), fragments in vec(any_fragment(), 0..8)) {
        check_grammar(&String::from_utf8_lossy(&bytes))?;
        let fragments = fragments.concat();
        for json in [format!("\"{fragments}\""), format!("[1{fragments}]"), fragments] {
            check_grammar(&json)?;
        }
    }

    #[test]
    fn damaged_json_is_refused_exactly_when_serde_json_refuses_it(
        value in any_value(),
        position in any::<Index>(),
        removed in 0_usize..3,
        inserted in any_fragment(),
    ) {
        let mut json = value.to_string();
        let start = json.floor_char_boundary(position.index(json.len() + 1));
        let end = json.floor_char_boundary(start + removed);
        json.replace_range(start..end, inserted);
        check_grammar(&json)?;
    }
}
