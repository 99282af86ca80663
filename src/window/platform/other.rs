//! What `linux.rs` does, on the systems that need none of it.

use copypasta::ClipboardProvider;
use fyrox::event_loop::ActiveEventLoop;
use fyrox::window::{Window, WindowAttributes};

pub fn yield_to_frames() {}

pub fn keep_freed_memory() {}

pub fn is_wayland(_: &ActiveEventLoop) -> bool {
    false
}

pub fn with_app_id(attributes: WindowAttributes, _: &str) -> WindowAttributes {
    attributes
}

pub fn wayland_clipboard(_: &Window) -> Option<Box<dyn ClipboardProvider>> {
    None
}

pub fn named_display() -> Option<String> {
    Some("the desktop".into())
}

pub fn missing_libraries() -> Option<String> {
    None
}

pub fn is_out_of_sight(window: &Window) -> bool {
    window.is_minimized() == Some(true)
}

pub fn is_full_screen(window: &Window) -> bool {
    window.fullscreen().is_some()
}
