//! The system's clipboard.

use copypasta::ClipboardProvider;
use fyrox::gui::UserInterface;
use fyrox::window::Window;

use crate::window::platform;

/// Fyrox has a clipboard for X11, Windows and macOS. Wayland's is had only through a window.
pub struct Clipboard(Option<Box<dyn ClipboardProvider>>);

impl Clipboard {
    /// It must be dropped before the window is.
    pub fn of(window: &Window) -> Self {
        Self(platform::wayland_clipboard(window))
    }

    fn with<T>(&mut self, ui: &UserInterface, work: impl FnOnce(&mut dyn ClipboardProvider) -> Option<T>) -> Option<T> {
        match &mut self.0 {
            Some(own) => work(own.as_mut()),
            None => work(&mut *ui.clipboard_mut()?),
        }
    }

    /// There is nothing if it holds no text.
    pub fn read(&mut self, ui: &UserInterface) -> Option<String> {
        self.with(ui, |clipboard| clipboard.get_contents().ok())
    }

    /// Returns whether it has taken the text.
    pub fn write(&mut self, ui: &UserInterface, text: String) -> bool {
        self.with(ui, |clipboard| clipboard.set_contents(text).ok()).is_some()
    }
}
