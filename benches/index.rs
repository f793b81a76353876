//! Times the code index beside tree-sitter and `grep -r`. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod rig;

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use rayon::prelude::*;
use rig::{Bench, CHIME};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const QUERY: &str = "where is a failed request to the model tried again";

/// Returns every file under a folder, sorted by path.
fn files(folder: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_path(Path::cmp).build();
    walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

/// Reads and parses every file on all cores. This is the baseline for the keyword index, and runs as its own process.
fn parse(folder: &Path) {
    files(folder).par_iter().for_each(|path| {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).expect("the grammar fits");
        assert!(fs::read(path).is_ok_and(|text| parser.parse(text, None).is_some()));
    });
}

/// Copies chime's own source into a project, file by file until `max_lines` is reached. Returns the lines copied.
///
/// Each block is marked with the number `copy`, so that nearly every chunk differs from those of other copies.
fn add_copy(project: &Path, copy: usize, max_lines: usize) -> Result<usize> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut lines = 0;
    for path in files(&source).iter().filter(|path| has_extension(path, "rs")) {
        if lines >= max_lines {
            break;
        }
        let text = fs::read_to_string(path)?;
        let target = project.join(format!("part{copy}")).join(path.strip_prefix(&source)?);
        fs::create_dir_all(target.parent().ok_or("no folder")?)?;
        fs::write(target, text.replace("{\n", &format!("{{ // {copy}\n")))?;
        lines += text.lines().count();
    }
    Ok(lines)
}

fn open_index(bench: &Bench) -> Result<rusqlite::Connection> {
    let index_files = files(&bench.home.join(".chime/index"));
    let database = index_files.iter().find(|path| has_extension(path, "db")).ok_or("no index")?;
    Ok(rusqlite::Connection::open(database)?)
}

fn count_chunks(bench: &Bench) -> Result<u32> {
    Ok(open_index(bench)?.query_row("SELECT count(*) FROM chunks", [], |row| row.get(0))?)
}

/// Times building a keyword index of 100,000 lines, beside only parsing them.
fn time_keyword_index(bench: &Bench) -> Result<()> {
    let mut lines_left: usize = 100_000;
    let mut copy = 0;
    while lines_left > 0 {
        copy += 1;
        let copied = add_copy(&bench.home.join("lines"), copy, lines_left)?;
        lines_left = lines_left.saturating_sub(copied);
    }

    let this_program = env::current_exe()?.display().to_string();
    let rebuild = "rm -rf .chime/index; exec \"$0\" -C lines index build --embeddings none";
    let [parsing, indexing] = bench.medians(11, [&[&this_program, "parse", "lines"], &["sh", "-c", rebuild, CHIME]])?;
    println!(
        "100,000 lines: parsing {parsing:.0} ms, a keyword index {indexing:.0} ms, {:.1} times as long",
        indexing / parsing
    );
    fs::remove_dir_all(bench.home.join(".chime/index"))?;
    Ok(())
}

/// Builds an index of at least 50,000 chunks in the project `chunks`.
///
/// Only the first file is really embedded. The other vectors are random: they take as long to compare, and save
/// ten minutes.
fn build_large_index(bench: &Bench, project: &Path) -> Result<()> {
    add_copy(project, 0, 1)?;
    bench.run(&[CHIME, "-C", "chunks", "index", "build"])?;
    for copy in 1.. {
        add_copy(project, copy, usize::MAX)?;
        bench.run(&[CHIME, "-C", "chunks", "index", "update", "--embeddings", "none"])?;
        if count_chunks(bench)? >= 50_000 {
            break;
        }
    }

    // This scale gives a vector of 384 random bytes a length of one.
    let scale = 6.9e-4_f32;
    let add_random_vectors =
        "INSERT OR IGNORE INTO vectors SELECT key, unhex(hex(?1) || hex(randomblob(384))) FROM chunks";
    open_index(bench)?.execute(add_random_vectors, [scale.to_le_bytes()])?;
    Ok(())
}

/// Times a search of a large index, beside `grep -r`.
fn time_search(bench: &Bench) -> Result<()> {
    let project = bench.home.join("chunks");
    build_large_index(bench, &project)?;
    let bytes: u64 = files(&project).iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
    thread::sleep(Duration::from_millis(100));

    // The output goes to a file, because grep stops at the first match if its output is discarded.
    let grep = ["sh", "-c", "exec grep -r with_retries chunks > found"];
    let search = [CHIME, "-C", "chunks", "index", "search", QUERY];
    let keyword_search = [&search[..], &["--ranking", "keywords"]].concat();
    let [grepping, searching, by_keywords] = bench.medians(21, [&grep, &search, &keyword_search])?;
    println!(
        "{} chunks in {} files, {} MB: grep -r {grepping:.0} ms",
        count_chunks(bench)?,
        files(&project).len(),
        bytes / 1_000_000
    );
    println!(
        "  a search {searching:.0} ms, {:.1} times as long, peak memory {}",
        searching / grepping,
        bench.peak_memory(&search)
    );
    println!("  by keywords alone {by_keywords:.0} ms");
    Ok(())
}

/// Times the built-in embedding model on the chunks of 20,000 lines of real code.
fn time_embedding(bench: &Bench) -> Result<()> {
    add_copy(&bench.home.join("code"), 0, 20_000)?;
    let rebuild = ["sh", "-c", "rm -rf .chime/index; exec \"$0\" -C code index build", CHIME];
    let [building] = bench.medians(3, [&rebuild])?;
    let chunks = count_chunks(bench)?;
    println!("embedding {chunks} chunks: {:.0} a second", f64::from(chunks) * 1000.0 / building);
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().collect();
    if let [_, verb, folder] = arguments.as_slice()
        && verb == "parse"
    {
        parse(Path::new(folder));
        return Ok(());
    }

    let bench = Bench::new()?;
    time_keyword_index(&bench)?;
    time_search(&bench)?;
    time_embedding(&bench)
}
