//! The few things that depend on the operating system.

use fyrox::window::Window;

/// Lets the calling thread run only when the frames leave time.
pub fn yield_to_frames() {
    // SAFETY: the call takes no pointer. On Linux it affects this thread alone.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::nice(19)
    };
}

/// A software renderer frees its buffers after each frame, and glibc would give them back to the system each time.
pub fn keep_freed_memory() {
    // SAFETY: the calls take no pointer.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 32 << 20);
    }
}

pub fn is_out_of_sight(window: &Window) -> bool {
    window.is_minimized() == Some(true) || is_unmapped(window) == Some(true)
}

/// Winit tells of a covered window, but not of one that X11 has taken off the screen.
#[cfg(target_os = "linux")]
fn is_unmapped(window: &Window) -> Option<bool> {
    use fyrox::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
    let handles = (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
    let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = handles else { return None };
    let xlib = x11_dl::xlib::Xlib::open().ok()?;
    // SAFETY: both handles are alive for as long as the window is, and the attributes are plain data.
    unsafe {
        let mut attributes = std::mem::zeroed();
        (xlib.XGetWindowAttributes)(display.display?.as_ptr().cast(), window.window, &mut attributes);
        Some(attributes.map_state != x11_dl::xlib::IsViewable)
    }
}

#[cfg(not(target_os = "linux"))]
fn is_unmapped(_: &Window) -> Option<bool> {
    None
}
