//! Slow work runs on threads, and hands its result back to the window between frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::Context;

use super::app::App;

type Update = Box<dyn FnOnce(&mut App) + Send>;

pub struct Jobs {
    post: Post,
    updates: Receiver<Update>,
    running: usize,
}

/// Lets a thread change the window's state.
#[derive(Clone)]
pub struct Post {
    sender: Sender<Update>,
    ctx: Context,
}

impl Post {
    pub fn send(&self, update: impl FnOnce(&mut App) + Send + 'static) {
        // This fails only once the window is gone.
        let _ = self.sender.send(Box::new(update));
        self.ctx.request_repaint();
    }
}

impl Jobs {
    pub fn new(ctx: Context) -> Self {
        let (sender, updates) = channel();
        Self { post: Post { sender, ctx }, updates, running: 0 }
    }

    pub fn post(&self) -> Post {
        self.post.clone()
    }

    /// Does `work` on a thread, and `then` on the UI thread.
    pub fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        self.running += 1;
        let post = self.post();
        std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(work));
            post.send(|app| {
                app.jobs.running -= 1;
                match result {
                    Ok(value) => then(app, value),
                    Err(_) => {
                        // Both would otherwise show as busy for good.
                        (app.probing, app.loads) = (false, Vec::new());
                        app.notices.fail("A task stopped on a fault in clscope. Please report it.");
                    }
                }
            });
        });
    }

    pub fn next_update(&self) -> Option<Update> {
        self.updates.try_recv().ok()
    }

    pub fn is_idle(&self) -> bool {
        self.running == 0
    }
}
