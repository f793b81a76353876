//! Quotes words for the shell commands that chime prints.

use std::{ffi::OsStr, fmt::Write, os::unix::ffi::OsStrExt};

use super::text::is_unprintable;

/// Quotes one word for a POSIX shell. The result is always printable, whatever bytes the word holds.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./:=@+,".contains(byte);
    match str::from_utf8(bytes) {
        // zsh expands a leading `=`.
        Ok(text) if bytes.iter().all(is_plain) && !text.is_empty() && !text.starts_with('=') => text.to_owned(),
        Ok(text) if !text.chars().any(is_unprintable) => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => quote_with_octal_escapes(bytes),
    }
}

/// Quotes a word that has unprintable characters or is not UTF-8.
fn quote_with_octal_escapes(bytes: &[u8]) -> String {
    let mut format = String::new();
    for &byte in bytes {
        if byte.is_ascii_alphanumeric() || b"_./ ".contains(&byte) {
            format.push(char::from(byte));
        } else {
            let _ = write!(format, "\\{byte:03o}");
        }
    }
    // `$(…)` drops trailing newlines, so those need `$'…'`. POSIX has had that syntax only since 2024.
    if bytes.ends_with(b"\n") { format!("$'{format}'") } else { format!("\"$(printf '{format}')\"") }
}

/// Quotes each word, and joins them into a command line.
pub fn join(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Turns a command that a user typed as one string into words. If it needs a shell, the words run it with `sh -c`.
pub fn parse_command(line: &str) -> Result<Vec<String>, String> {
    let words = shlex::split(line).ok_or("a quote is not closed")?;
    let sets_variable = words.first().is_some_and(|word| word.contains('='));
    let needs_shell = sets_variable || line.trim().contains(['|', '&', ';', '<', '>', '$', '`', '*', '?', '(', '\n']);
    Ok(if needs_shell { ["sh", "-c", line].map(str::to_owned).to_vec() } else { words })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;
    use crate::sys::{cancel::Cancel, process::Process};

    /// Fragments that mean something to a shell or to `printf`.
    const SPECIAL: &[&str] = &[
        "'", "\"", "\\", "$", "$x", "`", "(", ")", "{a,b}", "*", "?", "[", "]", "~", "#", "!", "&", ";", "|", "<", ">",
        "=", "-", "%", "%s", "\\n", "\\c", " ", "\t", "\n", "\r", "\x01", "\x7f", "a", "7", "é", "\u{202e}",
    ];

    /// Generates a word without NUL: arbitrary bytes, arbitrary text, shell syntax, or text that needs no quotes.
    fn word() -> impl Strategy<Value = Vec<u8>> {
        prop_oneof![
            vec(1..=u8::MAX, 0..24),
            vec(any::<char>(), 0..12).prop_map(|chars| {
                let text: String = chars.into_iter().filter(|c| *c != '\0').collect();
                text.into_bytes()
            }),
            vec(select(SPECIAL), 0..8).prop_map(|fragments| fragments.concat().into_bytes()),
            "[a-c0-2_./:=@+,-]{0,6}".prop_map(String::into_bytes),
        ]
    }

    /// Quotes the words, passes them all to `printf` in one run of `shell`, and returns the words that it printed.
    fn round_trip(shell: &str, words: &[Vec<u8>]) -> Vec<Vec<u8>> {
        // If quoting is broken, a word may redirect output. Any file that it creates then lands in this folder.
        let folder = tempfile::tempdir().unwrap();
        let script = format!(r"printf '%s\000' {}", join(words.iter().map(|word| OsStr::from_bytes(word))));
        let process = Process::new(shell, folder.path(), Duration::from_secs(60)).args(["-c", &script]);
        let output = process.run(&Cancel::default()).unwrap();
        assert!(output.succeeded(), "{script}: {}", String::from_utf8_lossy(&output.stderr_tail));
        let printed = output.stdout.strip_suffix(b"\0").unwrap();
        printed.split(|byte| *byte == 0).map(<[u8]>::to_vec).collect()
    }

    fn config(cases: u32) -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases, ..Default::default() }
    }

    proptest! {
        // Each case is a batch of words, because starting a shell is slow.
        #![proptest_config(config(16))]

        #[test]
        fn sh_reads_back_any_word_without_a_trailing_newline(mut words in vec(word(), 1..80)) {
            for word in &mut words {
                if word.ends_with(b"\n") {
                    word.push(b'.');
                }
            }
            prop_assert_eq!(round_trip("sh", &words), words);
        }

        /// A trailing newline needs `$'…'`, which some versions of `sh`, such as dash 0.5.12, do not have.
        #[test]
        fn bash_reads_back_any_word_with_a_trailing_newline(mut words in vec(word(), 1..80)) {
            for word in &mut words {
                word.push(b'\n');
            }
            prop_assert_eq!(round_trip("bash", &words), words);
        }
    }

    proptest! {
        #![proptest_config(config(256))]

        #[test]
        fn a_quoted_word_is_printable(word in word()) {
            prop_assert!(!quote(OsStr::from_bytes(&word)).contains(is_unprintable));
        }
    }
}
