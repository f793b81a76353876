//! Times the code index beside tree-sitter, `grep -r` and llama.cpp. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod rig;

use std::{env, error::Error, fs, path::Path, thread, time::Duration};

use rayon::prelude::*;
use rig::{Bench, CHIME};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const QUERY: &str = "where is a failed request to the model tried again";

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_path(Path::cmp).build();
    walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// The peer of the keyword index: this program, only reading and parsing, on all cores.
fn parse(folder: &Path) {
    files(folder).par_iter().for_each(|path| {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).expect("the grammar fits");
        assert!(fs::read(path).is_ok_and(|text| parser.parse(text, None).is_some()));
    });
}

/// Adds one copy of chime's own source, in which nearly every chunk differs from the other copies', up to `most_lines`.
fn add_copy(project: &Path, copy: usize, most_lines: &mut usize) -> Result<()> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in files(&source).iter().filter(|path| path.extension().is_some_and(|it| it == "rs")) {
        let (text, target) =
            (fs::read_to_string(path)?, project.join(format!("part{copy}")).join(path.strip_prefix(&source)?));
        if *most_lines > 0 {
            *most_lines = most_lines.saturating_sub(text.lines().count());
            fs::create_dir_all(target.parent().ok_or("no folder")?)?;
            fs::write(target, text.replace("{\n", &format!("{{ // {copy}\n")))?;
        }
    }
    Ok(())
}

fn database(bench: &Bench) -> Result<rusqlite::Connection> {
    let all = files(&bench.home.join(".chime/index"));
    Ok(rusqlite::Connection::open(
        all.iter().find(|path| path.extension().is_some_and(|it| it == "db")).ok_or("no index")?,
    )?)
}

fn keywords(bench: &Bench) -> Result<()> {
    let (mut lines, mut copy) = (100_000, 0);
    while lines > 0 {
        copy += 1;
        add_copy(&bench.home.join("lines"), copy, &mut lines)?;
    }
    let own = env::current_exe()?.display().to_string();
    let afresh = "rm -rf .chime/index; exec \"$0\" -C lines index build --embeddings none";
    let [parsing, indexing] = bench.medians(11, [&[&own, "parse", "lines"], &["sh", "-c", afresh, CHIME]])?;
    println!(
        "100,000 lines: parsing {parsing:.0} ms, a keyword index {indexing:.0} ms, {:.1} times as long",
        indexing / parsing
    );
    Ok(fs::remove_dir_all(bench.home.join(".chime/index"))?)
}

/// The vectors of all but the first file are noise, which takes as long to compare and a quarter of an hour less to make.
fn search(bench: &Bench) -> Result<()> {
    let project = bench.home.join("chunks");
    add_copy(&project, 0, &mut 1)?;
    bench.run(&[CHIME, "-C", "chunks", "index", "build"])?;
    let chunks =
        || Result::Ok(database(bench)?.query_row("SELECT count(*) FROM chunks", [], |row| row.get::<_, u32>(0))?);
    for copy in 1.. {
        add_copy(&project, copy, &mut { usize::MAX })?;
        bench.run(&[CHIME, "-C", "chunks", "index", "update", "--embeddings", "none"])?;
        if chunks()? >= 50_000 {
            break;
        }
    }
    // The scale that brings 384 random bytes to length one.
    let (noise, scale) =
        ("INSERT OR IGNORE INTO vectors SELECT key, unhex(hex(?1) || hex(randomblob(384))) FROM chunks", 6.9e-4_f32);
    database(bench)?.execute(noise, [scale.to_le_bytes()])?;
    let bytes: u64 = files(&project).iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
    thread::sleep(Duration::from_millis(100));
    // With its output thrown away, grep stops at the first match.
    let grep = ["sh", "-c", "exec grep -r with_retries chunks > found"];
    let both = [CHIME, "-C", "chunks", "index", "search", QUERY];
    let [grepping, searching, by_keywords] =
        bench.medians(21, [&grep, &both, &[&both[..], &["--ranking", "keywords"]].concat()])?;
    println!(
        "{} chunks in {} files, {} MB: grep -r {grepping:.0} ms",
        chunks()?,
        files(&project).len(),
        bytes / 1_000_000
    );
    println!(
        "  a search {searching:.0} ms, {:.1} times as long, peak memory {}",
        searching / grepping,
        bench.peak_memory(&both)
    );
    println!("  by keywords alone {by_keywords:.0} ms");
    Ok(())
}

/// Texts of plain lower-case words, so that both programs see the same tokens.
fn embedding(bench: &Bench) -> Result<()> {
    let (Ok(llama), Ok(gguf)) = (env::var("LLAMA_EMBEDDING"), env::var("LLAMA_GGUF")) else {
        println!("embedding: SKIPPED; set LLAMA_EMBEDDING to llama.cpp's llama-embedding, and LLAMA_GGUF to the model");
        return Ok(());
    };
    let docs = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"));
    let prose = docs.iter().map(fs::read_to_string).collect::<std::io::Result<String>>()?.to_lowercase();
    let mut words = prose.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).cycle();
    let texts = Vec::from_iter((0..400).map(|at| Vec::from_iter(words.by_ref().take(20 + at % 100)).join(" ")));
    fs::create_dir(bench.home.join("texts"))?;
    texts.iter().enumerate().try_for_each(|(at, text)| fs::write(bench.home.join(format!("texts/{at}.txt")), text))?;
    fs::write(bench.home.join("texts.txt"), texts.join("\n"))?;
    let cores = thread::available_parallelism()?.to_string();
    let theirs = |batch| {
        let line = "exec \"$0\" -m \"$1\" -f texts.txt -t $2 -b $3 -ub $3 --embd-output-format array 2> /dev/null";
        ["sh", "-c", line, &llama, &gguf, &cores, batch]
    };
    let ours = ["sh", "-c", "rm -rf .chime/index; exec \"$0\" -C texts index build", CHIME];
    let times = bench.medians(3, [&ours, &theirs("256"), &theirs("512")])?;
    let [ours, small, large] = times.map(|ms| texts.len() as f64 * 1000.0 / ms);
    println!(
        "embedding on {cores} cores: {ours:.0} texts a second; llama.cpp {small:.0} in batches of 256 tokens, {large:.0} of 512"
    );
    Ok(())
}

fn main() -> Result<()> {
    if let [_, verb, folder] = &Vec::from_iter(env::args())[..]
        && verb == "parse"
    {
        parse(Path::new(folder));
        return Ok(());
    }
    let bench = Bench::new()?;
    keywords(&bench)?;
    search(&bench)?;
    embedding(&bench)
}
