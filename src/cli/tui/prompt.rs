//! Implements the traits through which a command reaches the screen. Each method runs on the command's own thread.

use std::{
    io,
    path::Path,
    time::{Duration, Instant},
};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{
    Tui,
    dialog::{Confirm, Dialog, Form, Reply},
    diff::Diff,
    draft::Draft,
    editor::Editor,
    looks::Looks,
    picker::Picker,
    state::KEYS,
};
use crate::{
    capability::{
        Answer, CommandHelp, ConsentRequest, Line, LineEditorOptions, Menu, Mode, Outcome, Page, Prompt, Screen,
        Status, Styled, UserInput,
    },
    cli::terminal,
    config::Settings,
    error::Result,
    sys::{
        cancel::Cancel,
        events::{EditExcerpt, Event, Events},
    },
};

/// How often a thread that waits for the user checks for a signal.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);
/// How often an idle prompt looks for jobs that have ended.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);
/// How long after Shift-Tab a turn waits for another, so that a mode which the user only passes through does nothing.
const MODE_PAUSE: Duration = Duration::from_millis(600);
const MAX_LIVE_QUESTION_BYTES: usize = 200;
/// The most lines of an earlier message that are shown again.
const REPLAYED_LINES: usize = 8;

impl Events for Tui<'_> {
    fn emit(&self, event: &Event) {
        self.update(|state| {
            match *event {
                Event::TurnStarted { model, .. } => model.clone_into(&mut state.status.model),
                Event::Usage { input_tokens, output_tokens, .. } => {
                    state.status.context_tokens = input_tokens + output_tokens
                }
                _ => {}
            }
            if let Event::Usage { cost_usd, .. } = event.innermost() {
                state.status.cost_usd += cost_usd;
            }
            state.transcript.handle(event);
        });
    }
}

impl Tui<'_> {
    /// Returns what `draw` writes on a page, painted for this screen.
    fn paint(&self, draw: &dyn Fn(&mut Page)) -> String {
        let mut page = self.state.lock().transcript.out.new_page();
        draw(&mut page);
        page.text
    }

    fn paint_question(&self, question: &str) -> String {
        let width = self.state.lock().transcript.out.width;
        self.paint(&|page| {
            for row in question.lines().flat_map(|line| line.strong().wrapped(width)) {
                page.line(row);
            }
        })
    }

    /// Shows a dialog, and waits for the reply. `on_highlight` is called with each item that a menu highlights.
    fn run_dialog(&self, dialog: Dialog, on_highlight: Option<&dyn Fn(usize)>, cancel: &Cancel) -> Reply {
        let _one_at_a_time = self.dialog_lock.lock();
        let mut previewed = None;
        self.update(|state| state.dialog = Some(dialog));
        loop {
            let mut state = self.state.lock();
            let is_over = cancel.is_requested() || state.is_closed;
            let Some(dialog) = state.dialog.as_ref().filter(|dialog| dialog.reply.is_none() && !is_over) else { break };
            match (dialog.highlighted(), on_highlight) {
                (Some(index), Some(on_highlight)) if previewed != Some(index) => {
                    previewed = Some(index);
                    drop(state);
                    on_highlight(index);
                }
                _ => _ = self.changed.wait_for(&mut state, SIGNAL_INTERVAL),
            }
        }
        self.update(|state| {
            let Some(dialog) = state.dialog.take() else { return Reply::Dismissed };
            let out = &mut state.transcript.out;
            out.lines(dialog.record(out.width));
            dialog.reply.unwrap_or(Reply::Dismissed)
        })
    }

    fn ask_yes_or_no(
        &self,
        mut detail: String,
        question: &str,
        prefix: Option<&str>,
        cancel: &Cancel,
    ) -> Option<Answer> {
        // The live region may be too short for a long question, all of which the user must be able to read.
        if question.len() > MAX_LIVE_QUESTION_BYTES {
            detail += &self.paint_question(question);
        }
        let confirm = Confirm { question: question.to_owned(), prefix: prefix.map(str::to_owned), words: None };
        let dialog = Dialog::new(Form::Confirm(confirm), detail);
        let Reply::Answer(answer) = self.run_dialog(dialog, None, cancel) else { return None };
        Some(answer)
    }

    fn wait_for_message(&self, refresh: &dyn Fn(), cancel: &Cancel) -> Result<Option<UserInput>> {
        let mut last_refresh = Instant::now();
        loop {
            // While the user's own editor has the terminal, this waits, and so takes no notice of its Ctrl-C.
            if cancel.is_requested() {
                drop(self.region.lock());
                cancel.check()?;
            }
            let mut state = self.state.lock();
            let input = match state.editor.as_mut().and_then(Editor::take_next) {
                Some(sent) => Some(state.echo(sent)),
                None => std::mem::take(&mut state.wants_tree).then(|| "/tree".to_owned().into()),
            };
            if input.is_some() || state.is_closed {
                state.is_idle = false;
                return Ok(input);
            }

            let is_due = match state.chosen_mode {
                Some(_) => true,
                None => state.status.jobs.is_some() && last_refresh.elapsed() >= REFRESH_INTERVAL,
            };
            if is_due {
                drop(state);
                refresh();
                last_refresh = Instant::now();
            } else {
                self.changed.wait_for(&mut state, SIGNAL_INTERVAL);
            }
        }
    }
}

impl Prompt for Tui<'_> {
    fn read_stdin(&self, limit: u64, cancel: &Cancel) -> io::Result<Vec<u8>> {
        let mut result = Ok(Vec::new());
        self.lend_terminal(&mut || result = self.terminal.read_stdin(limit, cancel));
        result
    }

    fn is_interactive(&self) -> bool {
        true
    }

    fn ask(&self, question: &str, is_secret: bool, cancel: &Cancel) -> Option<String> {
        let dialog = Dialog::new(Form::Text { draft: Draft::default(), is_secret }, self.paint_question(question));
        let Reply::Text(text) = self.run_dialog(dialog, None, cancel) else { return None };
        Some(text)
    }

    fn confirm(&self, question: &str, _: &str, cancel: &Cancel) -> Option<Answer> {
        self.ask_yes_or_no(String::new(), question, None, cancel)
    }

    fn consent(&self, request: &ConsentRequest, cancel: &Cancel) -> Option<Answer> {
        let detail = self.paint(request.detail);
        if !detail.is_empty() {
            self.state.lock().transcript.mark_asked_about();
        }
        self.ask_yes_or_no(detail, &request.question(), request.prefix, cancel)
    }

    fn choose(&self, menu: &Menu, cancel: &Cancel) -> Option<usize> {
        let picker = Picker::new(menu.items.clone(), menu.selected);
        let form = Form::Menu { title: menu.title.to_owned(), picker, has_sample: menu.preview.is_some() };
        let Reply::Choice(index) = self.run_dialog(Dialog::new(form, String::new()), menu.preview, cancel) else {
            return None;
        };
        Some(index)
    }

    fn read_message(&self, options: &LineEditorOptions, cancel: &Cancel) -> Result<Option<UserInput>> {
        self.update(|state| {
            state.transcript.end_work();
            state.ring_bell();
            state.is_idle = true;
            // An Esc that came just as the turn ended has nothing left to stop.
            cancel.try_resume();
        });
        self.wake();
        let message = self.wait_for_message(options.refresh, cancel);
        self.wake();
        message
    }

    fn screen(&self) -> Option<&dyn Screen> {
        Some(self)
    }

    fn lend_terminal(&self, work: &mut dyn FnMut()) {
        // If the terminal cannot be taken back, the event loop notices and ends the command.
        let _ = self.outside_raw_mode(&mut self.region.lock(), work);
        self.wake();
    }

    fn show_outcome(&self, outcome: &Outcome) {
        let text = self.paint(&|page| {
            outcome.text(page);
            let (stderr, refusals) = (std::mem::take(&mut page.stderr), std::mem::take(&mut page.refusals));
            terminal::draw_diagnostics(page, &stderr, &refusals, outcome);
        });
        self.update(|state| {
            state.transcript.end_work();
            state.transcript.out.painted(&text);
        });
    }

    fn show_outcome_as_json_line(&self, outcome: &Outcome) {
        self.show_outcome(outcome);
    }

    fn show_on_stderr(&self, draw: &dyn Fn(&mut Page)) {
        let text = self.paint(draw);
        self.update(|state| state.transcript.out.painted(&text));
    }

    fn take_typed_messages(&self) -> Vec<UserInput> {
        self.update(|state| {
            let steering = state.editor.as_mut().map(Editor::take_steering).unwrap_or_default();
            steering.into_iter().map(|sent| state.echo(sent)).collect()
        })
    }

    fn typed_mode(&self) -> Option<Mode> {
        let state = self.state.lock();
        state.editor.as_ref().and_then(Editor::waiting_mode).or(state.chosen_mode)
    }
}

impl Screen for Tui<'_> {
    fn open_editor(&self, history: &Path, commands: Vec<CommandHelp>, folder: &Path) {
        let editor = Editor::new(history, commands, folder);
        self.update(|state| {
            state.editor = Some(editor);
            state.replay_early_keys();
            let out = &mut state.transcript.out;
            out.prepend(&state.looks.banner_rows(out.width));
        });
    }

    fn update_status(&self, change: &dyn Fn(&mut Status)) {
        self.update(|state| change(&mut state.status));
    }

    fn take_chosen_mode(&self) -> Option<Mode> {
        let mut state = self.state.lock();
        while let Some(pause) = state.mode_key_time.and_then(|time| MODE_PAUSE.checked_sub(time.elapsed())) {
            self.changed.wait_for(&mut state, pause);
        }
        state.status.mode = state.chosen_mode.or(state.status.mode);
        state.chosen_mode.take()
    }

    fn apply_settings(&self, settings: &Settings) -> Result<()> {
        let looks = Looks::load(settings, self.depth)?;
        self.terminal.set_theme(looks.theme);
        self.update(|state| {
            state.transcript.out.theme = looks.theme;
            state.looks = looks;
        });
        Ok(())
    }

    fn show_exchange(&self, message: &str, answer: &str) {
        let mut lines: Vec<Line> =
            message.lines().take(REPLAYED_LINES).map(|line| line.replace('\t', "    ").plain()).collect();
        lines.extend(message.lines().nth(REPLAYED_LINES).map(|_| "…".faint()));
        self.update(|state| {
            state.transcript.out.message(&lines, &state.looks.prompt);
            state.transcript.add_to_answer(answer);
            state.transcript.end_answer();
        });
    }

    fn draw_edit(&self, path: &str, excerpt: &EditExcerpt, page: &mut Page) {
        let (theme, width) = self.update(|state| (state.looks.theme, state.transcript.out.width));
        for row in Diff::new(path, excerpt).rows(usize::MAX, usize::MAX, &theme, width) {
            page.line(row);
        }
    }

    fn return_message(&self) {
        self.update(|state| state.editor.as_mut().map(Editor::return_last_sent));
    }

    fn copy(&self, text: &str) {
        let sequence = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
        self.update(|state| state.transcript.out.pending += &sequence);
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        KEYS
    }
}
