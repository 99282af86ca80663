//! Measuring work by the processor time of its own thread, which no pause and no busy machine adds to.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Reading the processor time is a system call, so work that ends sooner than this never does.
const UNMEASURED: Duration = Duration::from_millis(2);

pub struct Stopwatch {
    started: Cell<Instant>,
    measured_from: Cell<Option<ThreadTime>>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { started: Cell::new(Instant::now()), measured_from: Cell::new(None) }
    }

    pub(super) fn restart(&self, now: Instant) {
        self.started.set(now);
        self.measured_from.set(None);
    }

    /// Whether the thread has worked for longer than a limit. It must be asked often.
    pub fn is_past(&self, limit: Duration, now: Instant) -> bool {
        // A thread cannot have worked for longer than the wall clock says.
        let on_the_wall = now - self.started.get();
        match self.measured_from.get() {
            Some(from) => on_the_wall > limit && from.elapsed() > limit,
            None => {
                self.measured_from.set((on_the_wall > UNMEASURED).then(ThreadTime::now));
                false
            }
        }
    }

    /// The processor time that has been measured. The measuring begins now, if it has not yet.
    pub(super) fn elapsed(&self) -> Duration {
        let from = self.measured_from.get().unwrap_or_else(ThreadTime::now);
        self.measured_from.set(Some(from));
        from.elapsed()
    }
}
