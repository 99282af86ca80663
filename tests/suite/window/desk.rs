//! A display of a test's own, with the real window on it and a real pointer.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use glam::Vec2;

use crate::support::{PATIENCE, Ran, Running, Workshop, run, run_for_bytes, wait_for};

pub const SIZE: [u32; 2] = [1280, 720];

pub struct Desk {
    display: String,
    _server: Running,
    /// Software renderers side by side would starve one another.
    _turn: MutexGuard<'static, ()>,
}

/// A widget that is in sight, with the pixels of it that show.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct Widget {
    pub name: String,
    pub text: String,
    pub min: Vec2,
    pub max: Vec2,
}

pub struct Window<'a> {
    desk: &'a Desk,
    child: Running,
    lines: Receiver<String>,
    /// As the last frame showed them.
    widgets: Arc<Mutex<Vec<Widget>>>,
}

/// The lines of a stream that `keeps` wants, as they come.
fn lines_of(
    stream: impl Read + Send + 'static,
    keeps: impl FnMut(&String) -> bool + Send + 'static,
) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).filter(keeps).try_for_each(|line| sender.send(line))
    });
    lines
}

impl Desk {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server =
            Running(server.spawn().expect("the window's tests need Xvfb and xdotool; ./run test installs them"));
        let number = lines_of(server.0.stdout.take().unwrap(), |_| true).recv_timeout(PATIENCE).expect("Xvfb starts");
        Self { display: format!(":{number}"), _server: server, _turn: turn }
    }

    pub fn attend(&self, mut command: Command) -> Command {
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// Runs one of the system's programs on this display, and returns what it prints.
    #[track_caller]
    pub fn tool(&self, words: &str) -> String {
        let mut words = words.split(' ');
        run(self.attend(Command::new(words.next().unwrap())).args(words)).expect(0, "").out
    }

    pub fn run(&self, workshop: &Workshop, arguments: &[&str]) -> Ran {
        run(&mut self.attend(workshop.command(arguments)))
    }

    /// The pixels of `tribar shot level`, which is left in `shot.png`.
    pub fn shoot(&self, workshop: &Workshop, options: &[&str]) -> Vec<[u8; 3]> {
        self.run(workshop, &[&["shot", "level", "-o", "shot.png"], options].concat()).expect(0, "");
        image::open(workshop.path("shot.png")).unwrap().into_rgb8().pixels().map(|pixel| pixel.0).collect()
    }

    /// Opens the window, and waits for a first frame that says `first`.
    pub fn play(&self, workshop: &Workshop, arguments: &[&str], first: &str) -> Window<'_> {
        self.open(workshop.command(&[&["play", "--verbose"], arguments].concat()), first)
    }

    pub fn open(&self, command: Command, first: &str) -> Window<'_> {
        let window = self.open_unfocused(command, first);
        window.xdotool("search --name Tribar windowfocus --sync");
        window
    }

    pub fn open_unfocused(&self, command: Command, first: &str) -> Window<'_> {
        let mut child = Running(self.attend(command).arg("--widgets").stdout(Stdio::piped()).spawn().unwrap());
        let widgets = Arc::new(Mutex::new(Vec::new()));
        let shared = widgets.clone();
        let lines = lines_of(child.0.stdout.take().unwrap(), move |line| {
            let Some(report) = line.strip_prefix("widgets ") else { return true };
            *shared.lock().unwrap() = serde_json::from_str(report).unwrap();
            false
        });
        let window = Window { desk: self, child, lines, widgets };
        window.expect(first);
        window
    }
}

impl Window<'_> {
    #[track_caller]
    pub fn xdotool(&self, words: &str) {
        self.desk.tool(&format!("xdotool {words}"));
    }

    /// Waits for a line, and returns those that came before it.
    #[track_caller]
    pub fn expect(&self, words: &str) -> Vec<String> {
        let (mut before, start) = (Vec::new(), Instant::now());
        loop {
            match self.lines.recv_timeout(PATIENCE.saturating_sub(start.elapsed())) {
                Ok(line) if line.contains(words) => return before,
                Ok(line) if start.elapsed() < PATIENCE => before.push(line),
                _ => panic!("no `{words}` after {before:?}"),
            }
        }
    }

    /// Takes the lines that have come, without waiting for any.
    pub fn lines_so_far(&self) -> Vec<String> {
        self.lines.try_iter().collect()
    }

    /// The widget of this name that is in sight now.
    pub fn find(&self, name: &str) -> Option<Widget> {
        self.widgets.lock().unwrap().iter().rfind(|widget| widget.name == name).cloned()
    }

    /// Waits for a widget that passes a test.
    #[track_caller]
    pub fn expect_widget(&self, name: &str, is_right: impl Fn(&Widget) -> bool) -> Widget {
        wait_for(|| self.find(name).filter(&is_right).ok_or_else(|| format!("`{name}` among {:#?}", self.widgets)))
    }

    #[track_caller]
    pub fn widget(&self, name: &str) -> Widget {
        self.expect_widget(name, |_| true)
    }

    #[track_caller]
    pub fn expect_text(&self, name: &str, text: &str) {
        self.expect_widget(name, |widget| widget.text == text);
    }

    /// Clicks the middle of a widget, once it is there.
    #[track_caller]
    pub fn press(&self, name: &str) {
        let widget = self.widget(name);
        self.click(widget.min.midpoint(widget.max));
    }

    /// Turns the wheel over a list to its end, until a widget is wholly in sight.
    #[track_caller]
    pub fn scroll_down_to(&self, list: &str, name: &str) {
        let list = self.widget(list);
        self.point_at(list.min.midpoint(list.max));
        wait_for(|| {
            self.xdotool("click --repeat 20 --delay 1 5");
            self.find(name).filter(|widget| widget.max.y < list.max.y).ok_or(format!("`{name}` is not in sight"))
        });
    }

    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    pub fn point_at(&self, at: Vec2) {
        self.xdotool(&format!("mousemove {} {}", at.x.round(), at.y.round()));
    }

    /// Presses at the first point, and goes on to the last without letting go.
    pub fn pull(&self, points: &[Vec2]) {
        let moves: Vec<_> = points.iter().map(|at| format!("mousemove {} {}", at.x.round(), at.y.round())).collect();
        self.xdotool(&format!("{} mousedown 1 {}", moves[0], moves.join(" ")));
    }

    /// Presses at the first point, and lets go at the last.
    pub fn drag(&self, points: &[Vec2]) {
        self.pull(points);
        self.xdotool("mouseup 1");
    }

    pub fn click(&self, at: Vec2) {
        self.drag(&[at]);
    }

    /// What is on the screen now.
    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let (_, [dump, _]) = run_for_bytes(self.desk.attend(Command::new("xwd")).args(["-root", "-silent"]));
        let pixels = dump[dump.len() - 4 * (SIZE[0] * SIZE[1]) as usize..].chunks(4);
        pixels.map(|bgra| [bgra[2], bgra[1], bgra[0]]).collect()
    }

    /// Waits until the pixel at a place passes a test.
    #[track_caller]
    pub fn expect_pixel(&self, at: Vec2, is_right: impl Fn([u8; 3]) -> bool) {
        wait_for(|| {
            let pixel = self.pixels()[at.y as usize * SIZE[0] as usize + at.x as usize];
            is_right(pixel).then_some(()).ok_or(format!("the pixel at {at} stays {pixel:?}"))
        });
    }

    /// Prints an expression through the console, and waits for its value.
    #[track_caller]
    pub fn confirm(&self, expression: &str, value: &str) {
        self.keys("F4");
        self.xdotool(&format!("type '='..tostring({expression})..'='"));
        self.keys("Return F4");
        self.expect(&format!("={value}="));
    }

    pub fn quit(mut self) {
        self.keys("ctrl+q");
        assert!(self.child.wait().success());
    }
}
