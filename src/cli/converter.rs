//! The entry point of the child process that converts a fetched HTML page or PDF to text, within resource limits.
#![expect(clippy::disallowed_methods, reason = "this process talks only with the chime that started it")]

use std::{
    io::{self, Read, Write},
    thread::JoinHandle,
};

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::search::web::convert;

/// The stack is large enough for markup that is nested more deeply than any browser allows.
const STACK_BYTES: usize = 64 << 20;
/// This limit ends the process even if its parent is killed and cannot.
const MAX_CPU_SECONDS: u64 = 300;

pub fn main() -> u8 {
    for (resource, limit) in
        [(Resource::Data, convert::MAX_MEMORY_BYTES), (Resource::Cpu, MAX_CPU_SECONDS), (Resource::Core, 0)]
    {
        // This fails only if the limit is already lower, or the system has no such limit.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    let convert = || {
        let mut input = Vec::new();
        io::stdin().read_to_end(&mut input).ok()?;
        let mut stdout = io::stdout();
        stdout.write_all(&convert::handle_request(&input)?).and_then(|()| stdout.flush()).ok()
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(convert);
    match thread.map(JoinHandle::join) {
        Ok(Ok(Some(()))) => 0,
        _ => 1,
    }
}
