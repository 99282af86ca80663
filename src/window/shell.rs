//! The event loop: opening the window, and drawing a frame when one is due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fyrox::application::ApplicationHandler;
use fyrox::dpi::LogicalSize;
use fyrox::event::WindowEvent;
use fyrox::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use fyrox::window::{Fullscreen, Window, WindowAttributes, WindowId};
use glam::{UVec2, vec2};

use super::app::App;
use super::audio::Order;
use super::draw::gpu::{Drawn, Gpu};
use super::frames::{Pacer, Smoother, Stopwatch};
use super::input::Inputs;
use super::ui::Ui;
use super::ui::fonts::Fonts;
use super::{Launch, platform};
use crate::fault::Fault;

/// Fields are dropped in order, and all that is on the GPU must go before it does.
pub struct Shell {
    app: App,
    inputs: Inputs,
    fonts: Fonts,
    smoother: Smoother,
    pacer: Pacer,
    stopwatch: Option<Stopwatch>,
    size: [u32; 2],
    title: String,
    is_hidden: bool,
    looked_at: Instant,
    pub result: Result<(), Fault>,
    screen: Option<(Gpu, Window)>,
}

/// Pixels in one unit of the HUD: the screen's scale factor, or less where the window is small.
fn density(window: &Window) -> f32 {
    let size = vec2(window.inner_size().width as f32, window.inner_size().height as f32);
    (window.scale_factor() as f32)
        .max(size.min_element() / 900.0)
        .min((size / vec2(720.0, 560.0)).min_element())
        .max(0.1)
}

impl Shell {
    pub fn new(launch: Launch, proxy: EventLoopProxy<()>) -> Result<Self, Fault> {
        let (fonts, size) = (Fonts::default(), launch.size);
        let stopwatch = launch.frames.map(|wanted| Stopwatch { wanted, times: Vec::new() });
        // The loop may have ended, and then there is nobody to wake.
        let app = App::new(launch, Arc::new(move || proxy.send_event(()).unwrap_or_default()))?;
        let (inputs, smoother, pacer, title, screen) = Default::default();
        Ok(Self {
            app,
            inputs,
            fonts,
            smoother,
            pacer,
            stopwatch,
            size,
            title,
            is_hidden: false,
            looked_at: Instant::now(),
            result: Ok(()),
            screen,
        })
    }

    fn hide(&mut self, hidden: bool) {
        if std::mem::replace(&mut self.is_hidden, hidden) != hidden {
            self.app.services.audio.order(Order::Hush(hidden));
            self.app.save();
            self.pacer.restart();
        }
    }

    fn frame(&mut self) -> Drawn {
        let Some((gpu, window)) = &self.screen else { return Ok(()) };
        let (pixels, density) =
            (UVec2::new(window.inner_size().width, window.inner_size().height).max(UVec2::ONE), density(window));
        let (screen, size) = (gpu.screen(pixels), pixels.as_vec2() / density);
        let (seconds, is_still) = self.pacer.begin();
        self.app.update(size, seconds);
        let is_smooth = !gpu.is_software || is_still && self.stopwatch.is_none();
        match is_smooth {
            true => self.smoother.draw(gpu, &screen, |target| self.app.draw(gpu, target, size))?,
            false => self.app.draw(gpu, &screen, size)?,
        }
        let mut ui = Ui::new(&mut self.fonts, size, density, self.inputs.pointer, self.inputs.focus);
        self.app.lay_out(&mut ui);
        let Ui { canvas, hots, .. } = ui;
        gpu.paint(&screen, &canvas, size, self.fonts.texture(gpu)?)?;
        gpu.present()?;
        self.app.announce();
        self.pacer.end(self.app.is_moving(), !is_smooth);
        self.pacer.dirty |= self.inputs.renew(hots, self.app.context());

        window.set_cursor(self.inputs.cursor(&self.app));
        if self.title != self.app.title() {
            self.title = self.app.title();
            window.set_title(&self.title);
        }
        if window.fullscreen().is_some() != self.app.services.settings.full_screen {
            window.set_fullscreen(self.app.services.settings.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        self.app.is_quitting |= self.stopwatch.as_mut().is_some_and(Stopwatch::lap);
        Ok(())
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_some() {
            return;
        }
        self.title = self.app.title();
        let attributes =
            WindowAttributes::default().with_title(&self.title).with_inner_size(LogicalSize::<u32>::from(self.size));
        match Gpu::open(event_loop, attributes, self.stopwatch.is_none()) {
            Ok((window, gpu)) => {
                let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
                self.pacer.interval =
                    Duration::from_secs(1000) / rate.filter(|_| !gpu.is_software).unwrap_or_default().max(60_000);
                self.screen = Some((gpu, window));
            }
            Err(fault) => self.result = Err(fault),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((gpu, window)) = &self.screen else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.app.is_quitting = true,
            WindowEvent::Occluded(hidden) => self.hide(hidden),
            WindowEvent::Focused(true) | WindowEvent::RedrawRequested => self.hide(platform::is_out_of_sight(window)),
            WindowEvent::Resized(size) => {
                gpu.resize(UVec2::new(size.width, size.height).max(UVec2::ONE));
                self.hide(size.width == 0 || size.height == 0);
            }
            other => self.inputs.handle(other, density(window), &mut self.app),
        }
        self.pacer.dirty = true;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.app.poll() {
            self.pacer.hurry();
        }
        if self.looked_at.elapsed() > Duration::from_millis(500) && !self.is_hidden {
            self.looked_at = Instant::now();
            self.hide(self.screen.as_ref().is_some_and(|(_, window)| platform::is_out_of_sight(window)));
        }
        let frame_due = |shell: &Self| shell.pacer.due().filter(|_| !shell.is_hidden);
        if self.result.is_ok() && (self.stopwatch.is_some() || frame_due(self).is_some_and(|due| due <= Instant::now()))
        {
            self.result = self.frame();
        }
        if self.app.is_quitting || self.result.is_err() {
            return event_loop.exit();
        }
        event_loop.set_control_flow(match frame_due(self).into_iter().chain(self.app.due()).min() {
            _ if self.stopwatch.is_some() => ControlFlow::Poll,
            Some(due) => ControlFlow::WaitUntil(due),
            None => ControlFlow::Wait,
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let left = self.app.leave();
        self.result = std::mem::replace(&mut self.result, Ok(())).and(left);
    }
}
