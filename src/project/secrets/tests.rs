//! Tests the scanner on samples that are made at run time from the table's own patterns.

use proptest::{
    prelude::RngExt,
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::{tokens::KINDS, *};

/// Returns the kind and the confidence of each hit that is not spared.
fn found(path: &str, text: &str) -> Vec<(String, bool)> {
    let hits = scan(&FileKind::of(path), text.as_bytes());
    let reported = hits.iter().filter(|hit| hit.confidence > Confidence::Spared);
    reported.map(|hit| (hit.describe(), hit.confidence == Confidence::Certain)).collect()
}

fn sample(pattern: &str, runner: &mut TestRunner) -> String {
    proptest::string::string_regex(pattern).unwrap().new_tree(runner).unwrap().current()
}

/// Appends text that matches `pattern`, with the characters of each class evenly spread as an issuer spreads them.
fn generate(pattern: &Hir, runner: &mut TestRunner, text: &mut Vec<u8>) {
    match pattern.kind() {
        HirKind::Literal(literal) => text.extend(&literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let characters: Vec<char> = class.iter().flat_map(|range| range.start()..=range.end()).collect();
            text.push(characters[runner.rng().random_range(0..characters.len())] as u8);
        }
        HirKind::Repetition(repeat) => {
            for _ in 0..runner.rng().random_range(repeat.min..=repeat.max.unwrap().min(repeat.min + 50)) {
                generate(&repeat.sub, runner, text);
            }
        }
        HirKind::Capture(group) => generate(&group.sub, runner, text),
        HirKind::Concat(parts) => {
            for part in parts {
                generate(part, runner, text);
            }
        }
        HirKind::Alternation(choices) => generate(&choices[runner.rng().random_range(0..choices.len())], runner, text),
        _ => {}
    }
}

fn sample_token(kind: &TokenKind, runner: &mut TestRunner) -> String {
    let mut token = Vec::new();
    generate(&regex_syntax::parse(&kind.pattern.source).unwrap(), runner, &mut token);
    if let Some(checksum) = kind.checksum {
        let ending = checksum.expected(&token);
        token.splice(token.len() - ending.len().., ending);
    }
    String::from_utf8(token).unwrap()
}

#[test]
fn nearly_every_sample_of_every_kind_is_found() {
    assert!(KINDS.len() >= 60);
    let mut runner = TestRunner::deterministic();
    let mut missed = Vec::new();
    for kind in KINDS.iter() {
        let is_found = |token: String| matches!(found("app.js", &format!("send({token:?});\n"))[..], [(_, true)]);
        let hits = (0..5).filter(|_| is_found(sample_token(kind, &mut runner))).count();
        assert!(hits >= 4, "{}", kind.name);
        missed.extend((hits < 5).then_some(&kind.name));
    }
    assert!(missed.len() <= 5, "{missed:?}");
}

#[test]
fn a_wrong_checksum_makes_a_token_only_possible() {
    let mut runner = TestRunner::deterministic();
    for kind in KINDS.iter().filter(|kind| kind.checksum.is_some()) {
        let mut token = sample_token(kind, &mut runner);
        let last = token.pop();
        token.push(if last == Some('2') { '3' } else { '2' });
        assert!(matches!(found("app.js", &token)[..], [(_, false)]), "{}", kind.name);
    }
}

#[test]
fn the_checksums_match_their_definitions() {
    // The CRC-32 of "123456789" is 0xCBF43926, and "A12UEL5L" is the first test vector of BIP 173.
    assert!(checksums::Checksum::Base62Crc32.is_valid(b"x_1234567893jZRME"));
    assert!(checksums::Checksum::Base36Crc32.is_valid(b"1234567891kl8mjq"));
    assert!(checksums::Checksum::HexLeCrc32.is_valid(b"123456789_2639f4cb"));
    assert!(checksums::Checksum::Bech32.is_valid(b"A12UEL5L"));
    assert!(!checksums::Checksum::Bech32.is_valid(b"A12UEL5M"));
}

#[test]
fn names_and_placeholders_are_not_credentials() {
    for (path, text) in [
        ("a.rs", "let token = parse_token_v2(input1); let key = cache_key(a1, b2);"),
        ("a.js", "const region = 'ASIA' + 'PACIFIC'; hf_modelDownloadProgressCallbackFunction();"),
        ("a.py", "KEY = 'ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'\npassword = 'your-password-123'"),
        ("a.yml", "password: ${DB_PASSWORD_1}\ntoken: oauth2_client_id\nsecret: '{{ vault_1 }}'"),
        ("a.go", "const header = \"-----BEGIN RSA PRIVATE KEY-----\" + someVeryLongIdentifierName"),
        (".env", "DB_PASSWORD=postgres\nKEY_FILE=/run/secrets/key1\nURL=postgres://app:app12345678@localhost/db"),
        (".npmrc", "//registry.example.com/:_authToken=${NPM_TOKEN}"),
        (".netrc", "machine example.com login me password <password>"),
    ] {
        assert_eq!(found(path, text), [], "{text}");
    }
}

#[test]
fn any_bytes_can_be_scanned() {
    let mut runner = TestRunner::deterministic();
    let pieces =
        r#"(password|KEY|://|@|:|=|"|\\|\n|-----BEGIN |PRIVATE KEY|-----|ghp_|AKIA|é|[a-zA-Z0-9]{1,20}){0,30}"#;
    for _ in 0..300 {
        let text = sample(pieces, &mut runner);
        for path in ["a.rs", ".env", ".netrc", ".pgpass", "master.key"] {
            let line_count = text.split('\n').count();
            assert!(scan(&FileKind::of(path), text.as_bytes()).iter().all(|hit| (1..=line_count).contains(&hit.line)));
        }
    }
}

#[test]
fn a_secrets_word_counts_anywhere_in_a_name() {
    let value = ["x7Gq9Lm2", "Zp4Rt8Vw1Kb6"].concat();
    for name in ["EMAIL_HOST_PASSWORD", "GPG_PRIVATE_KEY", "ALGOLIA_ADMIN_KEY", "DB_PASSWORD_ADMIN", "TOKEN_GITHUB"] {
        assert!(matches!(found(".env", &format!("{name}={value}"))[..], [(_, true)]), "{name}");
        assert!(matches!(found("a.py", &format!("{name} = '{value}'"))[..], [(_, false)]), "{name}");
    }
}

#[test]
fn a_guard_heeds_what_is_too_doubtful_to_report() {
    for line in ["password = 'hunter_2024_x'", "TEST_PASSWORD = 'k8Jd92mQx7Lp'", "secret = 'my-company-prod-2024'"] {
        assert_eq!(found("a.py", line), [], "{line}");
        assert!(suspect::contains_secret("a.py", line), "{line}");
    }
}

#[test]
fn a_tokens_path_and_surroundings_decide_how_sure_it_is() {
    let token = ["sk_live_", "R7xQ2mK9vLp4", "Wd8sZt3NcB6y"].concat();
    for (path, before, expected) in [
        (".github/workflows/test.yml", "", Some(true)),
        ("build.log", "\x1b[32m", Some(true)),
        ("lib.rs", "#[cfg(test)]\nmod tests {}\n", Some(true)),
        (".env.test", "", Some(false)),
        ("demo/src/main/resources/application.properties", "", Some(false)),
        ("src/sample_rate.py", "", Some(false)),
        ("src/pay.spec.ts", "", None),
        ("examples/pay.py", "", None),
    ] {
        assert_eq!(found(path, &format!("{before}{token}")).first().map(|hit| hit.1), expected, "{path}");
    }
}
