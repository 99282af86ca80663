//! The open window: what is drawn in it, and its title, pointer and full screen.

use fyrox::window::{Fullscreen, Window};
use glam::{UVec2, Vec2, vec2};

use super::app::App;
use super::draw::canvas::Canvas;
use super::draw::gpu::{Drawn, Gpu};
use super::frames::Smoother;
use super::platform;
use super::ui::Widgets;

/// The smallest window, in units, that all panels are laid out for. In a smaller one, units shrink.
const SMALLEST: Vec2 = vec2(480.0, 360.0);

/// Fields are dropped in order, and each needs those after it.
pub struct Screen {
    pub widgets: Widgets,
    smoother: Smoother,
    title: String,
    /// Whether the player wanted full screen, and whether the window had it, after the last frame.
    full_screen: (bool, bool),
    last_report: serde_json::Value,
    pub gpu: Gpu,
    pub window: Window,
}

impl Screen {
    pub fn new(window: Window, gpu: Gpu, widgets: Widgets) -> Self {
        let (smoother, last_report) = (Smoother::default(), serde_json::Value::Null);
        Self { widgets, smoother, title: String::new(), full_screen: (false, false), last_report, gpu, window }
    }

    pub fn pixels(&self) -> UVec2 {
        UVec2::new(self.window.inner_size().width, self.window.inner_size().height).max(UVec2::ONE)
    }

    /// Pixels in one unit: the screen's scale factor, more where the window is large, and less where it is tiny.
    pub fn density(&self) -> f32 {
        let pixels = self.pixels().as_vec2();
        (self.window.scale_factor() as f32)
            .max(pixels.min_element() / 900.0)
            .min((pixels / SMALLEST).min_element())
            .max(0.1)
    }

    /// In units.
    pub fn size(&self) -> Vec2 {
        self.pixels().as_vec2() / self.density()
    }

    /// Returns what lies under the widgets, and whether they should be laid out once more.
    pub fn lay_out(&mut self, app: &mut App) -> (Canvas, bool) {
        let mut ui = self.widgets.describe(self.pixels().as_vec2(), self.density());
        app.lay_out(&mut ui);
        self.widgets.show(ui)
    }

    /// Returns whether the widgets want another frame.
    pub fn draw(&mut self, app: &mut App, is_smooth: bool) -> Drawn<bool> {
        let (target, size) = (self.gpu.screen(self.pixels()), self.size());
        match is_smooth {
            true => self.smoother.draw(&self.gpu, &target, |target| app.draw(&self.gpu, target, size))?,
            false => app.draw(&self.gpu, &target, size)?,
        }
        let (canvas, wants_another) = self.lay_out(app);
        self.gpu.paint(&target, &canvas, size)?;
        self.gpu.paint(&target, &self.widgets.canvas(), target.size.as_vec2())?;
        Ok(wants_another)
    }

    /// The widgets' names, texts and places, unless they are as they were when this was last asked.
    pub fn changed_widgets(&mut self) -> Option<&serde_json::Value> {
        let report = self.widgets.report();
        (std::mem::replace(&mut self.last_report, report) != self.last_report).then_some(&self.last_report)
    }

    /// Gives the window the app's pointer and title, and has the two agree on full screen.
    pub fn dress(&mut self, app: &mut App) {
        self.window.set_cursor(self.widgets.cursor().unwrap_or_else(|| app.cursor()));
        if self.title != app.title() {
            self.title = app.title();
            self.window.set_title(&self.title);
        }
        // Whichever has changed, the setting or the window, has the last word.
        let (wanted, is_full) = (&mut app.services.settings.full_screen, platform::is_full_screen(&self.window));
        if *wanted == self.full_screen.0 && is_full != self.full_screen.1 {
            *wanted = is_full;
        }
        if *wanted != self.full_screen.0 {
            self.window.set_fullscreen(wanted.then_some(Fullscreen::Borderless(None)));
        }
        self.full_screen = (*wanted, is_full);
    }
}
