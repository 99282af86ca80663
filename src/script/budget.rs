//! Stopping a script that runs away, and knowing where it was.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::Lua;

use super::chunks::OURS;
use super::raw::{self, Running, Watchman};
use super::stopwatch::Stopwatch;

/// Instructions between two looks at the clock.
const STRIDE: c_int = 100;
/// The same while instructions are slow, as when they copy huge strings, or memory is high.
const SHORT_STRIDE: c_int = 4;
const HEAVY_KILOBYTES: c_int = 8 << 10;

/// Says whether a change has been seen.
pub(super) type Spy = Box<dyn Fn() -> bool>;

pub(super) struct Budget {
    instructions: Cell<i64>,
    /// The backstop for instructions that are slow, such as those that copy huge strings.
    stopwatch: Stopwatch,
    time: Cell<Duration>,
    last_look: Cell<Instant>,
    /// Time on top of that, for searches of the graph.
    grace: Cell<Duration>,
    /// Why the script was stopped. It sticks, so that `pcall` cannot swallow it.
    pub stopped: Cell<Option<&'static str>>,
    /// The chunk and line at which the level's own code was last seen.
    pub seen_at: RefCell<(Vec<u8>, usize)>,
    /// While set, is asked after each instruction, and stops the script when it says so.
    pub spy: RefCell<Option<Spy>>,
}

pub(super) const TOO_LONG: &str = "this ran too long: is it an endless loop, or an operation on a huge range?";
pub(super) const TOO_BIG: &str = "out of memory: a level's Lua may use 384 MiB";
const _: () = assert!(crate::limits::LUA_BYTES == 384 << 20);

impl Budget {
    pub fn install(lua: &Lua) -> Rc<Self> {
        let budget = Rc::new(Self {
            instructions: Cell::new(i64::MAX),
            stopwatch: Stopwatch::start(),
            time: Cell::default(),
            last_look: Cell::new(Instant::now()),
            grace: Cell::default(),
            stopped: Cell::new(None),
            seen_at: RefCell::default(),
            spy: RefCell::new(None),
        });
        raw::watch_with(lua, budget.clone());
        budget
    }

    pub fn arm(&self, lua: &Lua, instructions: i64, time: Duration) {
        let now = Instant::now();
        self.instructions.set(instructions);
        self.stopwatch.restart(now);
        self.time.set(time);
        self.last_look.set(now);
        self.grace.take();
        self.stopped.set(None);
        self.seen_at.borrow_mut().1 = 0;
        raw::set_hook(lua, if self.spy.borrow().is_some() { 1 } else { STRIDE });
    }

    /// Does some work under the armed budget, and counts its instructions one by one.
    pub fn count<T>(&self, lua: &Lua, work: impl FnOnce() -> T) -> (T, i64) {
        let before = self.left();
        raw::set_hook(lua, 1);
        let result = work();
        raw::set_hook(lua, STRIDE);
        (result, before - self.left())
    }

    /// Lets our own Lua run for as long as it needs.
    pub fn disarm(&self, lua: &Lua) {
        self.stopped.set(None);
        raw::set_hook(lua, 0);
    }

    /// Does work whose time is bounded by another limit, and does not count that time.
    pub fn off_the_clock<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.stopwatch.elapsed();
        let result = work();
        self.time.set(self.time.get() + self.stopwatch.elapsed().saturating_sub(before));
        self.last_look.set(Instant::now());
        result
    }

    /// Allows so much more time, once, until the budget is armed again.
    pub fn grant(&self, grace: Duration) {
        self.grace.set(self.grace.get().max(grace));
    }

    pub fn left(&self) -> i64 {
        self.instructions.get()
    }

    /// Pays for work that no hook can interrupt.
    pub fn charge(&self, instructions: f64) -> mlua::Result<()> {
        self.instructions.set(self.left().saturating_sub(instructions.max(0.0) as i64));
        if self.left() < 0 {
            self.stopped.set(Some(TOO_LONG));
        }
        self.stopped.get().map_or(Ok(()), |why| Err(mlua::Error::runtime(why)))
    }

    fn note_place(&self, running: &Running) {
        running.each_line(|chunk, line| {
            let is_the_levels = !chunk.starts_with(OURS.as_bytes());
            if is_the_levels {
                let mut place = self.seen_at.borrow_mut();
                chunk.clone_into(&mut place.0);
                place.1 = line;
            }
            is_the_levels
        });
    }
}

impl Watchman for Budget {
    fn look(&self, running: &Running) -> bool {
        if self.stopped.get().is_some() {
            return true;
        }
        let spying = self.spy.borrow().as_ref().map(|spy| spy());
        if spying == Some(true) {
            self.stopped.set(Some("changed here"));
            return true;
        }
        let stride = running.stride();
        self.instructions.set(self.left() - i64::from(stride));
        // Single instructions are being counted, and the clock can wait.
        if spying.is_none() && stride == 1 && self.left() % 64 != 0 {
            return false;
        }
        self.note_place(running);
        let now = Instant::now();
        let is_slow = now - self.last_look.replace(now) > Duration::from_micros(5) * stride as u32;
        let next =
            if is_slow && running.kilobytes() > HEAVY_KILOBYTES { SHORT_STRIDE } else { (stride * 2).min(STRIDE) };
        if next != stride && stride > 1 {
            running.set_stride(next);
        }
        if self.left() < 0 || self.stopwatch.is_past(self.time.get() + self.grace.get(), now) {
            self.stopped.set(Some(TOO_LONG));
        }
        self.stopped.get().is_some()
    }
}
