//! chime as the process in which a fetched document becomes text.
#![expect(clippy::disallowed_methods, reason = "this process talks only with the chime that started it")]

use std::io::{self, Read, Write};

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::search::web::convert;

/// Room for markup that is nested deeper than any browser keeps it.
const STACK_BYTES: usize = 64 << 20;
/// In case the chime that waits for it is killed.
const MAX_CPU_SECONDS: u64 = 300;

pub fn main() -> u8 {
    for (resource, most) in
        [(Resource::Data, convert::MAX_MEMORY_BYTES), (Resource::Cpu, MAX_CPU_SECONDS), (Resource::Core, 0)]
    {
        // It fails only where the limit is lower already, or the system has none.
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
    let convert = || {
        let mut input = Vec::new();
        io::stdin().read_to_end(&mut input).ok()?;
        let mut stdout = io::stdout();
        stdout.write_all(&convert::answer(&input)?).and_then(|()| stdout.flush()).ok()
    };
    let done = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(convert).ok().and_then(|it| it.join().ok()?);
    u8::from(done.is_none())
}
