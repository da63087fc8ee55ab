//! Background work. A [`Task`] runs one closure on a thread of its own, and is pending, done or failed.
//!
//! Whoever needs the result keeps the task, and asks it for news in every frame. The window is woken when
//! there is some. A panic in the closure is reported as a failure, so a task always ends.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use egui::{Context, Id};

use crate::progress::Progress;

/// Work that gives a `T`, and may send `Part`s on the way. The default is a task with nothing to do.
///
/// Dropping or replacing a pending task cancels it.
pub struct Task<T, Part = Infallible>(Option<Pending<T, Part>>);

struct Pending<T, Part> {
    progress: Arc<Progress>,
    updates: Receiver<Update<T, Part>>,
}

/// A task gives any number of partial results, and then exactly one of the other two.
#[derive(Debug, PartialEq)]
pub enum Update<T, Part> {
    Partial(Part),
    Done(T),
    Failed(Failure),
}

/// Displays as a message for the user.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// What the work itself returned.
    #[error("{0}")]
    Error(String),
    #[error("{task} stopped on a fault in clscope. Please report it: {message}")]
    Panic { task: &'static str, message: String },
    #[error("Cancelled")]
    Cancelled,
}

/// What the work uses to report back while it runs.
pub struct Reporter<T, Part> {
    /// Also tells the work when it has been cancelled.
    pub progress: Arc<Progress>,
    updates: Sender<Update<T, Part>>,
    ctx: Context,
}

impl<T, Part> Reporter<T, Part> {
    pub fn send(&self, part: Part) {
        self.deliver(Update::Partial(part));
    }

    /// For work that painting would disturb. It costs one frame, after `delay` unless another comes sooner.
    pub fn send_after(&self, delay: Duration, part: Part) {
        let _ = self.updates.send(Update::Partial(part));
        // For no delay at all, egui would draw two frames.
        self.ctx.request_repaint_after(delay.max(Duration::from_millis(1)));
    }

    fn deliver(&self, update: Update<T, Part>) {
        // This fails only if the task was dropped, and then nobody wants the update.
        let _ = self.updates.send(update);
        self.ctx.request_repaint();
    }
}

impl<T: Send + 'static, Part: Send + 'static> Task<T, Part> {
    /// `name` begins the message if the work panics, so word it like "Reading the library".
    pub fn start(
        ctx: &Context,
        name: &'static str,
        work: impl FnOnce(&Reporter<T, Part>) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let (progress, (sender, updates)) = (Arc::new(Progress::default()), channel());
        let reporter = Reporter { progress: progress.clone(), updates: sender, ctx: ctx.clone() };
        let running = Threads::of(ctx, Threads::add);
        #[cfg(test)]
        let must_panic = Threads::of(ctx, |threads| threads.to_panic.take_if(|it| *it == name).is_some());
        std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                #[cfg(test)]
                assert!(!must_panic, "a test asked for this panic");
                work(&reporter)
            }));
            reporter.deliver(match outcome {
                Ok(Ok(value)) => Update::Done(value),
                Ok(Err(message)) => Update::Failed(Failure::Error(message)),
                Err(panic) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let message =
                        text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").into();
                    Update::Failed(Failure::Panic { task: name, message })
                }
            });
            drop(running);
        });
        Self(Some(Pending { progress, updates }))
    }
}

impl<T, Part> Task<T, Part> {
    /// True from the start until [`Self::poll`] has given the end.
    pub fn is_pending(&self) -> bool {
        self.0.is_some()
    }

    /// From 0 to 1, while it is pending. Progress does not wake the window; `Widgets::progress_bar` does.
    pub fn progress(&self) -> Option<f32> {
        self.0.as_ref().map(|pending| pending.progress.get())
    }

    /// Asks the work to stop, and does not wait for it. The task gives the updates that have been sent so
    /// far, and then fails as cancelled.
    pub fn cancel(&self) {
        if let Some(pending) = &self.0 {
            pending.progress.cancel();
        }
    }

    /// The next update, if there is one. Call it until it gives `None`.
    pub fn poll(&mut self) -> Option<Update<T, Part>> {
        let pending = self.0.as_ref()?;
        let update = match (pending.updates.try_recv().ok(), pending.progress.check().is_err()) {
            (Some(Update::Partial(part)), _) => return Some(Update::Partial(part)),
            (_, true) => Update::Failed(Failure::Cancelled),
            (end, false) => end?,
        };
        self.0 = None;
        Some(update)
    }
}

impl<T> Task<T> {
    /// [`Self::poll`], for a task without partial results.
    pub fn outcome(&mut self) -> Option<Result<T, Failure>> {
        self.poll().map(|update| match update {
            Update::Done(value) => Ok(value),
            Update::Failed(failure) => Err(failure),
        })
    }
}

/// Takes the tasks that have ended out of a list, and gives their outcomes.
pub fn take_outcomes<T>(tasks: &mut Vec<Task<T>>) -> Vec<Result<T, Failure>> {
    let outcomes = tasks.iter_mut().filter_map(Task::outcome).collect();
    tasks.retain(Task::is_pending);
    outcomes
}

impl<T, Part> Default for Task<T, Part> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T, Part> Drop for Task<T, Part> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// A window's task threads. Tests and benchmarks use it to wait for them.
#[derive(Clone, Default)]
struct Threads {
    /// Each thread holds a strong reference until it ends.
    running: Weak<()>,
    /// Whether one has started since [`was_busy`] was last asked.
    has_started: bool,
    #[cfg(test)]
    to_panic: Option<&'static str>,
}

impl Threads {
    fn of<R>(ctx: &Context, use_it: impl FnOnce(&mut Self) -> R) -> R {
        ctx.data_mut(|data| use_it(data.get_temp_mut_or_default(Id::unique("task threads"))))
    }

    fn add(&mut self) -> Arc<()> {
        let running = self.running.upgrade().unwrap_or_default();
        (self.running, self.has_started) = (Arc::downgrade(&running), true);
        running
    }
}

/// Whether any task of this window still has its thread.
pub fn any_running(ctx: &Context) -> bool {
    Threads::of(ctx, |threads| threads.running.strong_count() > 0)
}

/// As [`any_running`], but also if a task has come and gone since the last call. Its result may start another.
pub fn was_busy(ctx: &Context) -> bool {
    Threads::of(ctx, |threads| std::mem::take(&mut threads.has_started)) || any_running(ctx)
}

/// Makes the next task of this name panic in place of its work.
#[cfg(test)]
pub fn panic_in_next(ctx: &Context, name: &'static str) {
    Threads::of(ctx, |threads| threads.to_panic = Some(name));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait_for_threads(ctx: &Context) {
        while any_running(ctx) {
            std::thread::yield_now();
        }
    }

    fn updates<T, Part>(task: &mut Task<T, Part>) -> Vec<Update<T, Part>> {
        std::iter::from_fn(|| task.poll()).collect()
    }

    #[test]
    fn partial_results_come_in_order_and_then_the_end() {
        let ctx = Context::default();
        let mut task = Task::start(&ctx, "Counting", |reporter| {
            (1..=2).for_each(|number| reporter.send(number));
            reporter.progress.set(0.5);
            Ok("counted")
        });
        wait_for_threads(&ctx);
        assert_eq!(task.progress(), Some(0.5));
        assert_eq!(updates(&mut task), [Update::Partial(1), Update::Partial(2), Update::Done("counted")]);
        assert!(!task.is_pending());
    }

    #[test]
    fn an_error_and_a_panic_are_both_failures() {
        let ctx = Context::default();
        let mut tasks: Vec<Task<()>> = vec![
            Task::start(&ctx, "Saving", |_| Err("the disk is full".into())),
            Task::start(&ctx, "Saving", |_| panic!("out of range")),
        ];
        wait_for_threads(&ctx);
        let failures: Vec<_> =
            take_outcomes(&mut tasks).into_iter().map(|it| it.unwrap_err().to_string()).collect();
        assert_eq!(
            failures,
            ["the disk is full", "Saving stopped on a fault in clscope. Please report it: out of range"]
        );
        assert!(tasks.is_empty());
    }

    #[test]
    fn cancelling_keeps_the_partial_results_and_does_not_wait_for_the_work() {
        let (ctx, (has_sent, sent), (release, released)) = (Context::default(), channel(), channel::<()>());
        let mut task = Task::start(&ctx, "Measuring", move |reporter| {
            reporter.send(1);
            has_sent.send(()).unwrap();
            Ok(released.recv().is_ok())
        });
        sent.recv().unwrap();
        task.cancel();
        assert_eq!(updates(&mut task), [Update::Partial(1), Update::Failed(Failure::Cancelled)]);
        assert!(!task.is_pending() && any_running(&ctx));
        drop(release);
    }

    #[test]
    fn dropping_a_task_tells_its_work_to_stop() {
        let (ctx, (has_stopped, stopped)) = (Context::default(), channel());
        drop(Task::<()>::start(&ctx, "Waiting", move |reporter| {
            while reporter.progress.check().is_ok() {
                std::thread::yield_now();
            }
            has_stopped.send(()).map_err(|error| error.to_string())
        }));
        assert_eq!(stopped.recv_timeout(Duration::from_secs(60)), Ok(()));
    }
}
