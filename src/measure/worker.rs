//! The child process that runs the steps on the device, in order, and reports each one's end.

use std::time::{Duration, Instant};

use super::protocol::{Message, Task};
use super::session::{Session, Stop};
use super::shapes::Number;
use super::{Step, bandwidth, busy, compute, latency, local, memory_test, self_test, transfer};
use crate::catalog::{Metric, SelfTest};
use crate::probe::{Outbox, WorkerTask};
use crate::profile::measured::{Figure, Rate, TestOutcome, TestResult};

/// Samples further apart than this make a figure as doubtful as a busy machine does.
const WIDEST_TRUSTED_SPREAD: f64 = 0.15;

impl WorkerTask for Task {
    const ARGUMENT: &str = "--measure-worker";
    type Message = Message;

    fn carry_out(self, outbox: Outbox<Self>) {
        let session = match Session::open(&self, &outbox) {
            Ok(session) => session,
            Err(stop) => return outbox.send(Message::Unusable(stop.to_string())),
        };
        let mut timer = Timer { spent: Duration::ZERO, was_busy: None };
        for step in self.steps {
            outbox.send(match step {
                Step::Test(test) => Message::Tested(tested(&session, test)),
                Step::Figure(metric) => Message::Timed(timer.figures(&session, metric)),
            });
            if session.is_lost() {
                return outbox.send(Message::ContextLost);
            }
        }
    }
}

fn tested(session: &Session, test: SelfTest) -> TestResult {
    let result = match test {
        SelfTest::Memory => memory_test::run(session),
        _ => self_test::run(session, test).map(|()| TestResult::new(TestOutcome::Passed, None)),
    };
    result.unwrap_or_else(|stop| {
        let outcome =
            if matches!(stop, Stop::Skipped(_)) { TestOutcome::Skipped } else { TestOutcome::Failed };
        TestResult::new(outcome, Some(stop.to_string()))
    })
}

/// Keeps the figures within the time budget, and watches for other work on the machine.
struct Timer {
    spent: Duration,
    /// As seen after the last figure, which serves as the look before the next.
    was_busy: Option<bool>,
}

impl Timer {
    fn figures(&mut self, session: &Session, metric: Metric) -> Vec<Figure> {
        let each = |figure: Figure| vec![figure; Step::Figure(metric).metrics().len()];
        let budget = session.effort.budget();
        if self.spent > budget {
            let why = format!("the {} s that a device is given had run out", budget.as_secs());
            return each(Figure::Skipped(why.into()));
        }
        let (started, compiled_before) = (Instant::now(), session.compiling.get());
        let busy_before = self.was_busy.unwrap_or_else(|| busy::is_busy(&session.record));
        let rates = rates(session, metric);
        let busy_after = *self.was_busy.insert(busy::is_busy(&session.record));
        self.spent += started.elapsed().saturating_sub(session.compiling.get() - compiled_before);
        let shared = session.is_processor() && busy::is_in_virtual_machine();
        let figure = |rate: Rate| {
            // Single launches scatter on an idle machine too, by how a thread happens to be woken.
            let is_unsteady = metric != Metric::LaunchLatency
                && rate.spread.is_some_and(|spread| spread > WIDEST_TRUSTED_SPREAD);
            Figure::Measured(Rate { busy: busy_before || busy_after || is_unsteady, shared, ..rate })
        };
        match rates {
            Ok(rates) => rates.into_iter().map(figure).collect(),
            Err(Stop::Skipped(why)) => each(Figure::Skipped(why.into())),
            Err(stop) => each(Figure::Failed(stop.to_string().into())),
        }
    }
}

fn rates(session: &Session, metric: Metric) -> Result<Vec<Rate>, Stop> {
    Ok(vec![match metric {
        Metric::Fp32 => compute::rate(session, Number::Float)?,
        Metric::Fp64 => compute::rate(session, Number::Double)?,
        Metric::Fp16 => compute::rate(session, Number::Half)?,
        Metric::Int32 => compute::rate(session, Number::Int)?,
        Metric::MemoryBandwidth => bandwidth::rate(session)?,
        Metric::LocalBandwidth => local::rate(session)?,
        Metric::ToDevice | Metric::FromDevice => return Ok(transfer::rates(session)?.into()),
        Metric::LaunchLatency => latency::of_launch(session)?,
        Metric::MemoryLatency => latency::of_memory(session)?,
    }])
}
