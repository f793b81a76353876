//! The screen's own thread, which reads keys and draws frames while other threads work.
#![expect(clippy::disallowed_methods, reason = "this file reads the terminal")]

use std::{
    io::{self, Read},
    os::unix::net::UnixStream,
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{
    Tui, external_editor,
    input::{Decoder, Key},
    live_region::{LiveRegion, Size},
    state::Request,
    view,
};
use crate::{
    cli::typing::is_ready,
    sys::{cancel, events::Event, raw_mode},
};

/// The least time between two frames that no key has caused, while work is in progress.
const FRAME_INTERVAL: Duration = Duration::from_millis(30);
/// The time between frames while something moves by itself, such as the spinner.
const TICK: Duration = Duration::from_millis(100);
/// How long output waits for the editor to open, so that the banner can come first.
const START_DELAY: Duration = Duration::from_millis(400);

impl Tui<'_> {
    /// Runs until the command has ended, or the terminal fails.
    pub(super) fn run_event_loop(&self, mut wake_ups: &UnixStream) -> io::Result<()> {
        let mut decoder = Decoder::default();
        let mut last_input = Instant::now();
        let mut next_frame = Some(Instant::now());
        let mut last_frame = Instant::now();
        while !self.is_finished.load(Relaxed) {
            let sequence_end = decoder.timeout().map(|timeout| last_input + timeout);
            if wait(wake_ups, next_frame.into_iter().chain(sequence_end).min())? {
                let _ = wake_ups.read(&mut [0; 256]);
                let soon = if self.state.lock().is_idle { Instant::now() } else { last_frame + FRAME_INTERVAL };
                next_frame = Some(next_frame.map_or(soon, |planned| planned.min(soon)));
            }

            let mut region = self.region.lock();
            // Only a panic leaves raw mode without this lock.
            if !raw_mode::is_on() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let mut keys = Vec::new();
            if is_ready(Duration::ZERO) {
                keys = decoder.feed(&read_input()?);
                last_input = Instant::now();
            } else if sequence_end.is_some_and(|end| end <= Instant::now()) {
                keys.extend(decoder.time_out());
            }
            if self.is_stop_requested.swap(false, Relaxed) {
                keys.push(Key::Ctrl('z'));
            }
            for key in &keys {
                self.handle_key(key, &mut region)?;
            }

            if !keys.is_empty() || next_frame.is_some_and(|time| time <= Instant::now()) {
                let has_all_keys = decoder.timeout().is_none() && !is_ready(Duration::ZERO);
                let is_moving = self.draw(&mut region, has_all_keys)?;
                last_frame = Instant::now();
                next_frame = is_moving.then(|| last_frame + TICK);
            }
        }
        Ok(())
    }

    fn handle_key(&self, key: &Key, region: &mut LiveRegion) -> io::Result<()> {
        let request = self.state.lock().press(key, self.cancel);
        self.changed.notify_all();
        match request {
            None => Ok(()),
            Some(Request::Exit) => {
                self.close(region);
                cancel::exit_interrupted()
            }
            Some(Request::ClearScreen) => region.clear_screen(),
            Some(Request::Suspend) => self.outside_raw_mode(region, &mut raw_mode::suspend),
            Some(Request::ExternalEditor) => self.outside_raw_mode(region, &mut || self.edit_externally()),
        }
    }

    fn edit_externally(&self) {
        let Some(draft) = self.state.lock().editor.as_ref().map(|editor| editor.draft.expand(editor.draft.text()))
        else {
            return;
        };
        let was_stopping = self.cancel.is_requested();
        let edited = external_editor::edit(&draft);
        // A Ctrl-C that was meant for the editor reaches chime too.
        if !was_stopping {
            self.cancel.try_resume();
        }
        let mut state = self.state.lock();
        match (edited, &mut state.editor) {
            (Ok(text), Some(editor)) if text != draft => {
                let text = editor.draft.unfolded(&text);
                editor.draft.set(&text);
            }
            (Err(error), _) => state.transcript.handle(&Event::Warning(&format!("{error}; {}", error.hint))),
            _ => {}
        }
    }

    /// Runs `work` with the live region erased and the terminal in its usual state.
    pub(super) fn outside_raw_mode(&self, region: &mut LiveRegion, work: &mut dyn FnMut()) -> io::Result<()> {
        let finished = std::mem::take(&mut self.state.lock().transcript.out.pending);
        let drawn = region.draw(&finished, Vec::new());
        raw_mode::leave();
        raw_mode::while_stoppable(work);
        drawn.and_then(|()| raw_mode::enter())
    }

    /// Draws a frame. Returns whether another is due even if nothing happens.
    fn draw(&self, region: &mut LiveRegion, has_all_keys: bool) -> io::Result<bool> {
        self.is_awake.store(false, Relaxed);
        let size = Size::measure();
        if self.is_resized.swap(false, Relaxed) {
            region.invalidate();
        }

        let mut state = self.state.lock();
        if state.editor.is_none() && state.dialog.is_none() && self.started.elapsed() < START_DELAY {
            return Ok(true);
        }
        state.transcript.out.width = size.columns;
        if has_all_keys {
            state.update_dialog();
            self.changed.notify_all();
        }
        let awaits_paths = state.editor.as_mut().is_some_and(|editor| editor.poll_paths());
        let border_width = region.max_border_width(&state.transcript.out.pending).min(size.columns);
        let rows = view::rows(&mut state, self.cancel.is_requested(), size.rows.saturating_sub(1).max(1), border_width);
        let rows = rows.iter().map(|row| row.painted(Some(&state.looks.theme))).collect();
        let finished = std::mem::take(&mut state.transcript.out.pending);
        let is_moving = awaits_paths || state.is_moving();
        drop(state);

        region.draw(&finished, rows)?;
        Ok(is_moving)
    }
}

/// Waits for a key, a wake-up or the deadline. Returns whether there is a wake-up to read.
fn wait(wake_ups: &UnixStream, deadline: Option<Instant>) -> io::Result<bool> {
    let timeout =
        deadline.and_then(|deadline| Timespec::try_from(deadline.saturating_duration_since(Instant::now())).ok());
    let stdin = io::stdin();
    let mut sources = [PollFd::new(wake_ups, PollFlags::IN), PollFd::new(&stdin, PollFlags::IN)];
    match poll(&mut sources, timeout.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(!sources[0].revents().is_empty()),
        Err(cause) => Err(cause.into()),
    }
}

fn read_input() -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; 16 << 10];
    let length = rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut bytes[..]))?;
    bytes.truncate(length);
    if length == 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(bytes) }
}
