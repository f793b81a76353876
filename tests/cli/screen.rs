//! Runs a command in a real terminal through tmux, so that a test can type keys and read the screen.

use std::{
    io::{self, Write},
    thread,
};

use crate::world::{World, wait_until};

/// A tmux session of 60 columns and 80 rows. It is killed on drop, and its text is printed if the test failed.
pub struct Screen<'a> {
    world: &'a World,
}

impl<'a> Screen<'a> {
    /// Starts a shell command line, with plain output. When it ends, the screen shows `exit CODE` and stays open.
    pub fn start(world: &'a World, line: &str) -> Self {
        let screen = Self { world };
        world.write("start", format!("trap : INT; export CHIME_UI_PLAIN=on; {line}; echo exit $?; sleep 600"));
        screen.tmux(&["-u", "-f", "/dev/null", "new-session", "-d", "-x", "60", "-y", "80", "sh start"]);
        screen
    }

    /// Runs a tmux command on this session's server, and returns its stdout.
    pub fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = self.world.command("tmux");
        tmux.env("LANG", "C.UTF-8").args(["-S", "socket"]).args(arguments);
        self.world.run(&mut tmux).stdout
    }

    /// Returns the text on the screen, with wrapped lines joined.
    pub fn text(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-J"]).trim_end().to_owned()
    }

    /// Waits until the screen shows `wanted`.
    #[track_caller]
    pub fn wait_for(&self, wanted: &str) -> &Self {
        wait_until(|| self.text().contains(wanted));
        self
    }

    /// Waits until the last line is an empty prompt.
    #[track_caller]
    pub fn wait_for_prompt(&self) -> &Self {
        wait_until(|| self.text().ends_with("\n>"));
        self
    }

    /// Types text, or keys by their tmux names, such as `Enter` and `C-c`.
    pub fn send_keys(&self, keys: &[&str]) -> &Self {
        self.tmux(&[&["send-keys"], keys].concat());
        self
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        let text = self.text();
        self.tmux(&["kill-server"]);
        if thread::panicking() {
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }
}
