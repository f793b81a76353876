//! Tests `chime web fetch` as the user runs it: conversion to text, paging and limits.

use std::{io::Write, thread, time::Duration};

use serde_json::{Value, json};

use super::mock_server::{MockServer, redirect, reply, reply_with_type};
use crate::world::World;

/// Fetches from a server that sends this raw response, checks the exit code, and returns the report.
fn fetch(response: Vec<u8>, code: i32) -> Value {
    let site = MockServer::new(move |_| response.clone());
    World::new().json(&format!("web fetch {}", site.url("/")), code)
}

fn fetch_error(response: Vec<u8>) -> String {
    fetch(response, 3)["error"]["message"].to_string()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Builds a minimal PDF with one page for each content stream.
#[cfg(feature = "pdf")]
fn pdf(pages: &[&str]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".to_owned(),
    ];
    for content in pages {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents {} 0 R >>",
            objects.len() + 2
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }

    let mut file = "%PDF-1.4\n".to_owned();
    let mut xref_table = String::new();
    let size = objects.len() + 1;
    for (object, number) in objects.iter().zip(1..) {
        xref_table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let trailer = format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{xref_table}{trailer}").into()
}

#[test]
fn a_page_becomes_markdown_with_absolute_links() {
    let html = "<!doctype html><title> A &amp;\n B </title><style>p{}</style><nav>menu</nav><h1>Head<a href='#h'></a></h1>\
        <script>alert(1)</script><p>See <a href='../b?x=(1)'>the <b>guide</b></a> or <a href='javascript:go()'>this</a>.\
        <img alt=plan src=p.png><img alt=dot src='data:image/png;base64,AAAA'><div hidden>unseen</div><ul><li>one<li>two</ul>\
        <pre><code class='language-rs'>a &lt; b\n</code></pre><table><tr><th>K<tr><td>v</table>";
    let site =
        MockServer::new(
            move |request| if request.path == "/" { redirect("/docs/a/") } else { reply_with_type("text/html", html) },
        );
    let report = World::new().json(&format!("web fetch http://me:p%40ss@127.0.0.1:{}", site.port), 0);
    let docs = site.url("/docs");
    let expected = format!(
        "# Head\n\nSee [the **guide**]({docs}/b?x=%281%29) or this.![plan]({docs}/a/p.png)dot\n\n- one\n- two\n\n```rs\na < b\n```\n\n| K |\n| - |\n| v |"
    );
    assert_eq!(report["text"], expected);
    assert_eq!(report["title"], "A & B");
    assert_eq!(report["url"], site.url("/"));
    assert_eq!(report["finalUrl"], site.url("/docs/a/"));
    assert!(site.requests()[0].head.contains("authorization: basic bwu6cebzcw=="));
}

fn text_of(html: &str) -> String {
    fetch(reply_with_type("text/html", html), 0)["text"].as_str().unwrap().to_owned()
}

#[test]
fn what_a_reader_can_open_is_kept_and_what_is_hidden_for_good_is_not() {
    for html in [
        "<div role=tabpanel hidden>kept</div>",
        "<section role=tabpanel aria-hidden=true hidden><p>kept<p hidden>gone</section>",
        "<div id=a hidden>kept</div><i aria-controls='b a'></i><div id=c hidden>gone</div>",
        "<a data-bs-target='#a'></a><div id=a style='display: none'>kept</div>",
        "<a role=tab href='#a'></a><a href='#b'></a><div id=a hidden>kept</div><div id=b hidden>gone</div>",
        "<main>kept</main><div hidden><main>gone</main></div><p style='visibility: hidden'>gone",
        "<div><button aria-expanded=false>kept</button></div><div hidden>gone</div>",
        "<x-card><template shadowrootmode=open><p>kept</p></template></x-card><template>gone</template>",
        "<nav>gone</nav><nav><div role=tablist><button>kept</button></div></nav>",
        "<b onclick=\"open('a')\"></b><div id=a style='display:none'>kept</div>",
        "<h3><button aria-expanded=false></button></h3> <div hidden>kept</div><div hidden>gone</div>",
        "<div class='tab-pane fade' hidden>kept</div><div class=tab-error hidden>gone</div>",
        "<div x-show=open style='display:none'>kept</div>",
        "<div hidden><main>kept</main></div>",
        "<div id=a hidden>kept</div><p id=b hidden>gone<script>$('#a').show(); read($('#b').text())</script>",
        "<i aria-controls=a></i><ul id=a role=menu hidden><li>gone</ul>kept",
        "<table><tr id=a hidden><td>kept<tr hidden><td>gone</table><i aria-controls=a></i>",
    ] {
        let text = text_of(html);
        assert!(text.contains("kept") && !text.contains("gone"), "{html}: {text}");
    }
    assert_eq!(
        text_of("<p><button role=tab aria-selected=true>npm</button><button role=tab>yarn</button>"),
        "npm yarn"
    );
}

#[test]
fn streamed_parts_replace_their_loading_messages() {
    let html = r#"<h1>Top</h1><!--$?--><template id="B:0"></template>Loading<!--$-->more<!--/$-->…<!--/$--><p>End</p>
        <!--$?--><template id="B:9"></template><p>Never came</p><!--/$-->
        <div hidden id="S:0"><main>1 &lt; 2</main><table><tbody><template id="P:a"></template></tbody></table>
        <!--$?--><template id="B:0"></template><!--/$--></div>
        <table hidden><tbody id="S:a"><tr><th>Row</th></tr></tbody></table><div hidden id="S:5">gone</div>"#;
    assert_eq!(text_of(html), "# Top\n\n1 < 2\n\n| Row |\n| - |\n\nEnd\n\nNever came");
}

#[test]
fn the_character_set_is_detected_as_in_a_browser() {
    let russian = "Это страница без указания кодировки, и её нужно угадать.";
    let encoded = |label: &str, text: &str| {
        encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into_owned()
    };
    let utf16: Vec<u8> = "\u{feff}<p>né".encode_utf16().flat_map(u16::to_be_bytes).collect();
    for (content_type, body, expected) in [
        ("text/html; charset=\"ISO-8859-1\"", encoded("latin1", "<meta charset=utf-8>“né”"), "“né”"),
        ("text/html", encoded("gbk", "<META CHARSET='gb2312'>数据库"), "数据库"),
        (
            "text/html",
            encoded("sjis", "<meta http-equiv=content-type content='text/html; charset=Shift_JIS'>日本"),
            "日本",
        ),
        ("text/html; charset=latin1", utf16, "né"),
        ("text/html; charset=nonsense", "<meta charset=utf-16>né".into(), "né"),
        ("text/html", "<!-- <meta charset=koi8-r> --><meta charset=utf-8>né".into(), "né"),
        ("text/plain", encoded("windows-1251", russian), russian),
        ("application/json", "{\"a\": \"<b>é\"}".into(), "{\"a\": \"<b>é\"}"),
    ] {
        assert_eq!(fetch(reply_with_type(content_type, body), 0)["text"], expected, "{content_type}");
    }
    assert_eq!(fetch(reply(200, "content-encoding: gzip\r\n", gzip(b"<html><i>a</i>")), 0)["text"], "*a*");
}

#[test]
#[cfg(feature = "pdf")]
fn a_pdf_becomes_text_and_a_bad_page_does_not_affect_the_others() {
    let page = |text: &str| format!("BT /F 12 Tf 50 700 Td ({text}) Tj ET");
    let file = pdf(&[&page("Caf\\351 one"), "BT /Missing 12 Tf (x) Tj ET", &page("Three")]);
    let report = fetch(reply_with_type("application/octet-stream", &file), 0);
    let expected = "[PDF page 1]\nCafé one\n\n[PDF page 2, which could not be read whole]\n\n\n[PDF page 3]\nThree\n\n";
    assert_eq!(report["format"], "pdf");
    assert_eq!(report["text"], json!(expected));
    assert!(fetch_error(reply_with_type("application/pdf", pdf(&[""]))).contains("a scan"));
    assert!(fetch_error(reply_with_type("application/pdf", &file[..200])).contains("PDF"));
}

#[test]
fn the_pages_of_a_long_text_add_up_to_it() {
    let text: String = (0..6000).map(|line| format!("líne \"{line}\"\n")).collect();
    let body = text.clone();
    let site = MockServer::new(move |_| reply_with_type("text/plain", &body));
    let world = World::new();
    let page = |number: u64, code| world.json(&format!("web fetch {} --page {number}", site.url("/")), code);
    let pages = page(1, 0)["pages"].as_u64().unwrap();
    let reports: Vec<Value> = (1..=pages).map(|number| page(number, 0)).collect();
    let joined: String = reports.iter().map(|report| report["text"].as_str().unwrap()).collect();
    assert_eq!(joined, text);
    assert!(pages > 2);
    for report in &reports {
        assert!(report.to_string().len() < 25_000);
        assert!(report["text"].to_string().ends_with("\\n\""));
    }
    assert_eq!(reports[0]["nextPage"], 2);
    assert_eq!(reports.last().unwrap()["nextPage"], Value::Null);
    page(pages + 1, 2);
    assert!(world.chime(&format!("web fetch {}", site.url("/"))).stderr.contains("--page 2"));
    assert_eq!(world.chime(&format!("web fetch {} --whole", site.url("/"))).stdout, text);
}

#[test]
fn size_time_and_redirects_have_limits() {
    let world = World::new();
    assert!(fetch_error(b"HTTP/1.1 200 OK\r\ncontent-length: 99999999999\r\n\r\n".into()).contains("over 20 MiB"));
    let gzip_bomb = gzip(&vec![b' '; 1 << 20]).repeat(30);
    assert!(fetch_error(reply(200, "content-encoding: gzip\r\n", gzip_bomb)).contains("over 20 MiB"));
    assert!(fetch_error(reply_with_type("image/png", "x")).contains("image/png"));
    assert!(fetch_error(reply(200, "", "\0\x01")).contains("binary"));
    assert!(fetch_error(reply(404, "", "gone")).contains("404"));
    assert!(fetch_error(redirect("file:///etc/hostname")).contains("no web address"));

    let redirect_loop = MockServer::new(|_| redirect("/again"));
    world.json(&format!("web fetch {}", redirect_loop.url("/")), 3);
    assert_eq!(redirect_loop.requests().len(), 11);

    let endless = MockServer::with_raw_handler(|request, stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        loop {
            if request.path == "/slow" {
                stream.write_all(b"x")?;
                thread::sleep(Duration::from_millis(5));
            } else {
                stream.write_all(&[b'x'; 1 << 16])?;
            }
        }
    });
    let deeply_nested = MockServer::new(|_| reply_with_type("text/html", "<div>".repeat(1_000_000)));
    let silent = MockServer::new(|_| Vec::new());
    for (line, reason) in [
        (endless.url("/fast"), "over 20 MiB"),
        (endless.url("/slow --timeout 300ms"), "in time"),
        (silent.url("/ --timeout 300ms"), "in time"),
        (deeply_nested.url("/ --timeout 3s"), "into text"),
    ] {
        assert!(world.json(&format!("web fetch {line}"), 3)["error"]["message"].to_string().contains(reason), "{line}");
    }
    for address in ["file:///etc/hostname", "ftp://a.test", "words", "''"] {
        assert_eq!(world.error_code(&format!("web fetch {address}"), 2), "usage");
    }
}

#[test]
fn tables_and_inline_markup_keep_their_meaning() {
    for (html, expected) in [
        ("<table><tr><th>Plan<th>Price<tr><th>Pro<td>2|0</table>", "| Plan | Price |\n| - | - |\n| Pro | 2\\|0 |"),
        (
            "<table><caption>Of</caption><tr><th>A<td>1<tr><td><td>2</table>",
            "Of\n\n|  |  |\n| - | - |\n| A | 1 |\n|  | 2 |",
        ),
        (
            "<table><tr><th colspan=2>On<th>OK<tr><td rowspan=2>os<td>x<td>y<tr><td>arm<td>n<tr hidden><td>z</table>",
            "| On |  | OK |\n| - | - | - |\n| os | x | y |\n| os | arm | n |",
        ),
        ("<table><tr><td><h1>Laid out</h1><td><p>Text</table>", "# Laid out\n\nText"),
        ("2<sup>31</sup>-1, x<sub>n+1</sub>, <s>20</s> 10", "2^31-1, x_(n+1), ~~20~~ 10"),
        ("<h2 hidden>a</h2><table style='display: none'><tr><td>b</table><a hidden href=x>c</a>d", "d"),
        ("<pre><code>A = <a href='/g'>Global</a></code></pre>", "```\nA = Global\n```"),
        (
            "<meta http-equiv=Refresh content='0; URL=https://a.invalid/b'>x",
            "This page leads on to <https://a.invalid/b>\n\nx",
        ),
    ] {
        assert_eq!(fetch(reply_with_type("text/html", html), 0)["text"], expected, "{html}");
    }
}
