//! Stopping a script that runs away, and knowing where it was.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int};
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::{Lua, ffi};

use super::stopwatch::Stopwatch;

/// Instructions between two looks at the clock.
const STRIDE: c_int = 100;
/// The same while instructions are slow, as when they copy huge strings, or memory is high.
const SHORT_STRIDE: c_int = 4;
const HEAVY_KILOBYTES: c_int = 8 << 10;

/// Says whether a change has been seen. It must leave the stack as it was, and raise no error.
pub(super) type Spy = Box<dyn Fn(*mut ffi::lua_State) -> bool>;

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
    /// The budget must outlive the Lua state.
    pub fn install(lua: &Lua) -> mlua::Result<Rc<Self>> {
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
        // SAFETY: the extra space holds one pointer, and mlua does not use it.
        unsafe {
            lua.exec_raw::<()>((), |state| {
                *ffi::lua_getextraspace(state).cast::<*const Self>() = Rc::as_ptr(&budget);
            })?;
        }
        Ok(budget)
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
        let stride = if self.spy.borrow().is_some() { 1 } else { STRIDE };
        // SAFETY: setting a hook is allowed at any time.
        unsafe { ffi::lua_sethook(lua.state(), Some(hook), ffi::LUA_MASKCOUNT, stride) }
    }

    /// Lets our own Lua run for as long as it needs.
    pub fn disarm(&self, lua: &Lua) {
        self.stopped.set(None);
        // SAFETY: as in `arm`.
        unsafe { ffi::lua_sethook(lua.state(), None, 0, 0) }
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

    /// Returns whether the script must stop.
    unsafe fn look(&self, state: *mut ffi::lua_State) -> bool {
        if self.stopped.get().is_some() {
            return true;
        }
        let spying = self.spy.borrow().as_ref().map(|spy| spy(state));
        if spying == Some(true) {
            self.stopped.set(Some("changed here"));
            return true;
        }
        let now = Instant::now();
        // SAFETY: the caller is a hook, so the state is running.
        unsafe {
            self.note_place(state);
            let stride = ffi::lua_gethookcount(state);
            self.instructions.set(self.left() - i64::from(stride));
            let is_slow = now - self.last_look.replace(now) > Duration::from_micros(5) * stride as u32;
            let wary = is_slow && ffi::lua_gc(state, ffi::LUA_GCCOUNT) > HEAVY_KILOBYTES;
            let next = if wary { SHORT_STRIDE } else { (stride * 2).min(STRIDE) };
            if next != stride && spying.is_none() {
                ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, next);
            }
        }
        if self.left() < 0 || self.stopwatch.is_past(self.time.get() + self.grace.get(), now) {
            self.stopped.set(Some(TOO_LONG));
        }
        self.stopped.get().is_some()
    }

    unsafe fn note_place(&self, state: *mut ffi::lua_State) {
        // SAFETY: the record is plain data that Lua fills in, and its source is a C string.
        unsafe {
            let mut record: ffi::lua_Debug = std::mem::zeroed();
            for level in 0..6 {
                if ffi::lua_getstack(state, level, &mut record) == 0 {
                    return;
                }
                ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut record);
                let chunk = CStr::from_ptr(record.source).to_bytes();
                if record.currentline > 0 && !chunk.starts_with(super::sandbox::OURS.as_bytes()) {
                    let mut place = self.seen_at.borrow_mut();
                    chunk.clone_into(&mut place.0);
                    place.1 = record.currentline as usize;
                    return;
                }
            }
        }
    }
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: `install` stored the pointer. Nothing with a destructor is alive when the error jumps.
    unsafe {
        let budget = &**ffi::lua_getextraspace(state).cast::<*const Budget>();
        if budget.look(state) {
            ffi::lua_pushboolean(state, 0);
            ffi::lua_error(state);
        }
    }
}
