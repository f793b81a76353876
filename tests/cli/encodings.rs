//! Tests reading and editing files in legacy encodings, such as GBK and Windows-1252.

use std::fs;

use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::world::{World, column};

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn an_edit_keeps_a_file_valid_in_its_own_encoding_or_is_refused() {
    for (encoding, old, new) in [
        (GBK, "// 这个函数计算两个数的和，并返回结果", "// 返回它们的差"),
        (SHIFT_JIS, "// この関数は二つの数の合計を表示します", "// 差を返します"),
        (EUC_KR, "// 이 함수는 두 수의 합을 계산합니다", "// 차이를 반환합니다"),
        (WINDOWS_1251, "// Эта функция вычисляет сумму двух чисел", "// Возвращает разность"),
        (WINDOWS_1252, "// Die Größe wird für jede Zeile geprüft", "// Déjà vu"),
    ] {
        let world = World::new();
        world.write("f", encode(&format!("{old}\n"), encoding));
        let read = world.json("file read f", 0);
        assert_eq!(column(&read["lines"], "text"), [old]);
        assert_eq!(read["encoding"], encoding.name());

        let insert = format!("file insert f --after {} --text", column(&read["lines"], "anchor")[0]);
        assert_eq!(world.error_code(&format!("{insert} 😀"), 2), "bad-file");
        world.json(&format!("{insert} '{new}'"), 0);
        assert_eq!(fs::read(world.home.join("f")).unwrap(), encode(&format!("{old}\n{new}\n"), encoding));
    }
}

#[test]
fn a_notebook_in_two_encodings_is_read_correctly_and_saved_as_utf8() {
    for note in ["café", "Señor Muñoz", "naïve", "très", "Größe", "it’s 5 € – or £4", "São João", "25 °C"]
    {
        let world = World::new();
        let legacy_part = encode(&format!("## Verified Facts\n\n- {note}\n"), WINDOWS_1252);
        world.write(".chime/memory/app.md", [legacy_part, "- déjà 日本\n".into()].concat());
        let notes = format!("- {note}\n- déjà 日本\n");
        assert!(world.chime("memory show app").stdout.contains(&notes), "{note}");
        world.json("memory add more --project app", 0);
        assert!(world.read(".chime/memory/app.md").contains(&notes), "{note}");
    }
}

#[test]
fn a_stray_byte_or_a_second_alphabet_does_not_garble_notes() {
    let russian = [encode("- Тесты требуют сети\n", WINDOWS_1251), "- 日本\n".into()].concat();
    for (bytes, notes) in [
        (&b"- caf\xC3\xA9 it\x92s\n- \xC3\xA0\n"[..], "- café it’s\n- à\n"),
        (&russian, "- Тесты требуют сети\n- 日本\n"),
    ] {
        let world = World::new();
        world.write(".chime/memory/app.md", [b"## Verified Facts\n\n", bytes].concat());
        world.json("memory add more --project app", 0);
        let notebook = world.read(".chime/memory/app.md");
        assert!(notebook.contains(notes), "{notebook}");
    }
}

#[test]
fn a_file_that_cannot_be_decoded_is_refused_with_the_cause() {
    let world = World::new();
    let utf16_without_bom: Vec<u8> = "{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [
        (&utf16_without_bom[..], "UTF-16 without a byte order mark"),
        (b"\xEF\xBB\xBF{\"a\xE9\": 1}", "not valid UTF-8"),
    ] {
        world.write(".chime/config.json", bytes);
        assert!(world.json("config list", 2)["error"]["message"].as_str().unwrap().contains(cause));
    }
}
