//! What X11, Wayland and glibc need.

use copypasta::ClipboardProvider;
use fyrox::event_loop::ActiveEventLoop;
use fyrox::platform::wayland::{ActiveEventLoopExtWayland, WindowAttributesExtWayland};
use fyrox::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use fyrox::window::{Window, WindowAttributes};
use x11_dl::xlib::{self, Xlib};

/// The libraries that are loaded only when a window opens, each with its package on Debian.
const X11_LIBRARIES: &[(&str, &str)] = &[
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ("libGL.so.1", "libgl1"),
];
const WAYLAND_LIBRARIES: &[(&str, &str)] = &[
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libwayland-egl.so.1", "libwayland-egl1"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libEGL.so.1", "libegl1"),
];

/// Lets the calling thread run only when the frames leave time.
pub fn yield_to_frames() {
    // SAFETY: the call takes no pointer. It affects this thread alone.
    unsafe { libc::nice(19) };
}

/// A software renderer frees its buffers after each frame, and glibc would give them back to the system each time.
pub fn keep_freed_memory() {
    // SAFETY: the calls take no pointer.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 32 << 20);
    }
}

pub fn is_wayland(event_loop: &ActiveEventLoop) -> bool {
    event_loop.is_wayland()
}

/// Winit keeps one name, which is also the class of an X11 window.
pub fn with_app_id(attributes: WindowAttributes, id: &str) -> WindowAttributes {
    attributes.with_name(id, id)
}

/// It must be dropped before the window is.
pub fn wayland_clipboard(window: &Window) -> Option<Box<dyn ClipboardProvider>> {
    let RawDisplayHandle::Wayland(display) = window.display_handle().ok()?.as_raw() else { return None };
    // SAFETY: the display lives as long as the window does.
    let (_selection, clipboard) =
        unsafe { copypasta::wayland_clipboard::create_clipboards_from_external(display.display.as_ptr()) };
    Some(Box::new(clipboard))
}

/// The variable that winit goes by, in the order in which it tries them.
fn display_variable() -> Option<(&'static str, String)> {
    let value = |name| Some((name, std::env::var(name).ok().filter(|value| !value.is_empty())?));
    ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"].into_iter().find_map(value)
}

pub fn named_display() -> Option<String> {
    display_variable().map(|(name, value)| format!("the display `{value}` that {name} names"))
}

/// Says which libraries the display needs and cannot have, if there are any.
pub fn missing_libraries() -> Option<String> {
    let needed = if display_variable()?.0 == "DISPLAY" { X11_LIBRARIES } else { WAYLAND_LIBRARIES };
    // SAFETY: these are the system's libraries that opening the window has just loaded, or tried to.
    let is_missing = |(file, _): &&(&str, &str)| unsafe { libloading::Library::new(*file) }.is_err();
    let (files, packages): (Vec<&str>, Vec<&str>) = needed.iter().filter(is_missing).copied().unzip();
    (!files.is_empty())
        .then(|| format!("{} cannot be loaded; on Debian and Ubuntu, install {}", files.join(", "), packages.join(" ")))
}

pub fn is_out_of_sight(window: &Window) -> bool {
    window.is_minimized() == Some(true) || is_unmapped(window) == Some(true)
}

/// Xlib, and the display and the number of a window, if that is one of X11.
fn x11_window(window: &Window) -> Option<(Xlib, *mut xlib::Display, xlib::Window)> {
    let handles = (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
    let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = handles else { return None };
    Some((Xlib::open().ok()?, display.display?.as_ptr().cast(), window.window))
}

/// Winit tells of a covered window, but not of one that X11 has taken off the screen.
fn is_unmapped(window: &Window) -> Option<bool> {
    let (xlib, display, window) = x11_window(window)?;
    // SAFETY: both handles are alive for as long as the window is, and the attributes are plain data.
    unsafe {
        let mut attributes = std::mem::zeroed();
        (xlib.XGetWindowAttributes)(display, window, &mut attributes);
        Some(attributes.map_state != xlib::IsViewable)
    }
}

/// On X11, winit knows only what it has asked for, and not what the window manager has done.
pub fn is_full_screen(window: &Window) -> bool {
    let Some((xlib, display, window)) = x11_window(window) else { return window.fullscreen().is_some() };
    let (mut kind, mut bits, mut count, mut rest, mut data) = (0, 0, 0, 0, std::ptr::null_mut());
    // SAFETY: the handles are alive. Xlib returns `count` atoms where it says that they have 32 bits, and we free them.
    unsafe {
        let [state, full] =
            [c"_NET_WM_STATE", c"_NET_WM_STATE_FULLSCREEN"].map(|name| (xlib.XInternAtom)(display, name.as_ptr(), 0));
        let read = xlib.XGetWindowProperty;
        read(display, window, state, 0, 64, 0, xlib::XA_ATOM, &mut kind, &mut bits, &mut count, &mut rest, &mut data);
        let is_full = bits == 32 && (0..count as usize).any(|index| *data.cast::<xlib::Atom>().add(index) == full);
        (xlib.XFree)(data.cast());
        is_full
    }
}
