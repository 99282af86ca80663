//! What the window offers to whatever is on screen.

use std::sync::Arc;

use super::audio::Audio;
use super::settings::Settings;

/// Wakes the event loop, from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// What a level's session may use.
pub struct Services {
    pub audio: Audio,
    pub settings: Settings,
    pub wake: Wake,
    /// Lines for `--verbose`, which wait for the frame that shows what they say.
    pub announcements: Vec<String>,
}
