//! Opening a window with an OpenGL context, and saying why that cannot be done.

use std::panic::{self, AssertUnwindSafe};

use fyrox::event_loop::{ActiveEventLoop, EventLoop};
use fyrox::graphics_gl::server::GlGraphicsServer;
use fyrox::window::{Window, WindowAttributes};

use super::draw::gpu::{Drawn, Gpu};
use super::platform;
use crate::fault::Fault;

/// Winit and Fyrox panic where a library or an OpenGL configuration is missing. This gives that as an error, unprinted.
fn without_panic<T, E: ToString>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(hook);
    match outcome {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(payload) => {
            let words = payload.downcast_ref::<&str>().map(|words| (*words).to_owned());
            Err(words.or(payload.downcast_ref::<String>().cloned()).unwrap_or_default())
        }
    }
}

fn cannot_open(otherwise: String) -> Fault {
    Fault::new(format!("cannot open a window: {}", platform::missing_libraries().unwrap_or(otherwise)))
}

pub fn event_loop() -> Result<EventLoop<()>, Fault> {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    platform::keep_freed_memory();
    without_panic(EventLoop::new).map_err(|cause| match platform::named_display() {
        // Winit's message begins with a place in its own source.
        Some(display) => cannot_open(format!("{display} does not answer ({})", cause.rsplit(": ").next().unwrap_or_default())),
        None => Fault::new(
            "cannot open a window: there is no display. `test`, `check`, `solve` and `graph` need none; for the others, try xvfb-run",
        ),
    })
}

pub fn window(event_loop: &ActiveEventLoop, attributes: WindowAttributes, vsync: bool) -> Drawn<(Window, Gpu)> {
    let attributes = platform::with_app_id(attributes, "tribar");
    // There, waiting for the screen would last as long as the window is hidden. The shell waits without blocking.
    let vsync = vsync && !platform::is_wayland(event_loop);
    let (window, server) = without_panic(|| GlGraphicsServer::new(vsync, None, event_loop, attributes, false))
        .map_err(|cause| {
            cannot_open(format!("it needs a driver for OpenGL 3.3 or OpenGL ES 3.0, such as Mesa's ({cause})"))
        })?;
    Ok((window, Gpu::new(server)?))
}
