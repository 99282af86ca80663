//! The event loop: opening the window, and drawing a frame when one is due.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use fyrox::application::ApplicationHandler;
use fyrox::dpi::LogicalSize;
use fyrox::event::WindowEvent;
use fyrox::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use fyrox::gui::UserInterface;
use fyrox::window::{WindowAttributes, WindowId};

use super::app::App;
use super::audio::Order;
use super::draw::gpu::Drawn;
use super::frames::{Pacer, Stopwatch};
use super::input::{Inputs, Receivers};
use super::screen::Screen;
use super::ui::Widgets;
use super::visibility::Visibility;
use super::{Launch, open, platform};
use crate::fault::Fault;

/// Fields are dropped in order, and all that is on the GPU must go before the screen does.
pub struct Shell {
    app: App,
    inputs: Inputs,
    pacer: Pacer,
    stopwatch: Option<Stopwatch>,
    visibility: Visibility,
    /// Fyrox parses its fonts meanwhile.
    preparing: Option<JoinHandle<UserInterface>>,
    size: [u32; 2],
    reports_widgets: bool,
    /// Whether input has come since the widgets were laid out.
    are_widgets_stale: bool,
    pub result: Result<(), Fault>,
    screen: Option<Screen>,
}

impl Shell {
    pub fn new(launch: Launch, proxy: EventLoopProxy<()>) -> Result<Self, Fault> {
        Ok(Self {
            preparing: Some(std::thread::spawn(Widgets::prepare)),
            size: launch.size,
            reports_widgets: launch.reports_widgets,
            stopwatch: launch.frames.map(|wanted| Stopwatch { wanted, times: Vec::new() }),
            // The loop may have ended, and then there is nobody to wake.
            app: App::new(launch, Arc::new(move || proxy.send_event(()).unwrap_or_default()))?,
            inputs: Inputs::default(),
            pacer: Pacer::default(),
            visibility: Visibility::new(false),
            are_widgets_stale: false,
            result: Ok(()),
            screen: None,
        })
    }

    fn hide(&mut self, hidden: bool) {
        if std::mem::replace(&mut self.visibility.is_hidden, hidden) != hidden {
            self.app.services.audio.order(Order::Hush(hidden));
            self.app.save();
            self.app.services.announcements.push(if hidden { "hidden" } else { "shown" }.into());
            self.pacer.restart();
        }
    }

    fn frame(&mut self) -> Drawn {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let (seconds, is_still) = self.pacer.begin();
        self.app.update(screen.size(), seconds);
        let is_smooth = !screen.gpu.is_software || is_still && self.stopwatch.is_none();
        self.pacer.dirty |= screen.draw(&mut self.app, is_smooth)?;
        self.are_widgets_stale = false;
        self.visibility.before_present(&screen.window);
        screen.gpu.present()?;
        screen.gpu.end_frame();
        if let Some(report) = self.reports_widgets.then(|| screen.changed_widgets()).flatten() {
            super::say(&format!("widgets {report}"));
        }
        self.app.announce();
        self.pacer.end(self.app.is_moving(), !is_smooth);
        screen.dress(&mut self.app);
        self.app.is_quitting |= self.stopwatch.as_mut().is_some_and(Stopwatch::lap);
        Ok(())
    }

    fn input(&mut self, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        // Input can outrun the frames, and a key must find the field that the one before it opened.
        let is_press =
            matches!(event, WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. } | WindowEvent::Touch(_));
        if is_press && std::mem::replace(&mut self.are_widgets_stale, true) {
            screen.lay_out(&mut self.app);
        }
        let density = screen.density();
        self.inputs.handle(event, density, &mut Receivers { app: &mut self.app, widgets: &mut screen.widgets });
    }

    fn frame_due(&self) -> Option<Instant> {
        self.pacer.due().filter(|_| self.visibility.may_draw())
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(preparing) = self.preparing.take() else { return };
        let size = LogicalSize::<u32>::from(self.size);
        let attributes = WindowAttributes::default().with_title(self.app.title()).with_inner_size(size);
        match open::window(event_loop, attributes, self.stopwatch.is_none()) {
            Ok((window, gpu)) => {
                let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
                self.pacer.interval =
                    Duration::from_secs(1000) / rate.filter(|_| !gpu.is_software).unwrap_or_default().max(60_000);
                self.visibility = Visibility::new(platform::is_wayland(event_loop) && self.stopwatch.is_none());
                let widgets = Widgets::new(preparing.join().expect("making the widgets does not panic"), &window);
                self.screen = Some(Screen::new(window, gpu, widgets));
            }
            Err(fault) => self.result = Err(fault),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &self.screen else { return };
        if let WindowEvent::Focused(has_keyboard) = event {
            self.visibility.set_keyboard(has_keyboard);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.app.is_quitting = true,
            WindowEvent::Occluded(hidden) => self.hide(hidden),
            WindowEvent::RedrawRequested if self.visibility.invited() => return self.hide(false),
            WindowEvent::Focused(true) | WindowEvent::RedrawRequested => {
                self.hide(platform::is_out_of_sight(&screen.window))
            }
            WindowEvent::Resized(size) => {
                screen.gpu.resize(screen.pixels());
                self.hide(size.width == 0 || size.height == 0);
            }
            other => self.input(other),
        }
        self.pacer.dirty = true;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.app.poll() {
            self.pacer.hurry();
        }
        if self.screen.as_ref().is_some_and(|screen| self.visibility.has_vanished(&screen.window)) {
            self.hide(true);
        }
        if self.visibility.is_hidden && self.app.announce() {
            // A verdict waits for the news of its reload to be out.
            self.app.poll();
        }
        let is_due = self.stopwatch.is_some() || self.frame_due().is_some_and(|due| due <= Instant::now());
        if self.result.is_ok() && (is_due || self.visibility.wants_probe()) {
            self.result = self.frame();
        }
        if self.app.is_quitting || self.result.is_err() {
            return event_loop.exit();
        }
        event_loop.set_control_flow(
            match [self.frame_due(), self.app.due(), self.visibility.due()].into_iter().flatten().min() {
                _ if self.stopwatch.is_some() => ControlFlow::Poll,
                Some(due) => ControlFlow::WaitUntil(due),
                None => ControlFlow::Wait,
            },
        );
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let left = self.app.leave();
        self.result = std::mem::replace(&mut self.result, Ok(())).and(left);
    }
}
