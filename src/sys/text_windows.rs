//! Reads text of any size in overlapping windows, so that memory stays bounded.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much is read to tell text from other data. Git looks at the same amount.
const HEAD_BYTES: u64 = 8000;
const WINDOW_BYTES: usize = 2 << 20;
/// How much of a window the next one repeats. Anything shorter that one window cuts is whole in the next.
const OVERLAP_BYTES: usize = 16 << 10;

/// A part of a text.
pub struct Window<'a> {
    /// The bytes, which are UTF-8 if the source was UTF-16.
    pub text: &'a [u8],
    /// The number of line breaks before the window.
    pub lines_before: usize,
}

/// Calls `visit` with each window of `source`. If that is not text, returns its first bytes instead.
pub fn read(mut source: impl Read, mut visit: impl FnMut(Window)) -> io::Result<Option<Vec<u8>>> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let has_byte_order_mark = encoding_rs::Encoding::for_bom(&head).is_some();
    if !has_byte_order_mark && memchr::memchr(0, &head).is_some() {
        return Ok(Some(head));
    }
    if has_byte_order_mark {
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(head.as_slice().chain(source));
        visit_windows(Vec::new(), decoded, visit)?;
    } else if head.len() < HEAD_BYTES as usize {
        visit(Window { text: &head, lines_before: 0 });
    } else {
        visit_windows(head, source, visit)?;
    }
    Ok(None)
}

fn visit_windows(mut buffer: Vec<u8>, mut source: impl Read, mut visit: impl FnMut(Window)) -> io::Result<()> {
    let mut lines_before = 0;
    loop {
        source.by_ref().take((WINDOW_BYTES - buffer.len()) as u64).read_to_end(&mut buffer)?;
        visit(Window { text: &buffer, lines_before });
        if buffer.len() < WINDOW_BYTES {
            return Ok(());
        }
        let done = WINDOW_BYTES - OVERLAP_BYTES;
        lines_before += memchr::memchr_iter(b'\n', &buffer[..done]).count();
        buffer.drain(..done);
    }
}
