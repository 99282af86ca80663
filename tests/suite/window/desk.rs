//! A display of a test's own, with the real window on it and a real pointer.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use glam::Vec2;

use crate::support::{Ran, Workshop, run};

pub const SIZE: [u32; 2] = [1280, 720];
const PATIENCE: Duration = Duration::from_secs(60);

/// A child that does not outlive its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Xvfb removes its socket only when it is asked politely.
        let _ = Command::new("kill").arg(self.0.id().to_string()).stderr(Stdio::null()).status();
        let _ = self.0.wait();
    }
}

pub struct Desk {
    display: String,
    _server: Running,
    /// Software renderers side by side would starve one another.
    _turn: MutexGuard<'static, ()>,
}

pub struct Window<'a> {
    desk: &'a Desk,
    child: Running,
    lines: Receiver<String>,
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
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, _turn: turn }
    }

    pub fn attend(&self, mut command: Command) -> Command {
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn run(&self, workshop: &Workshop, arguments: &[&str]) -> Ran {
        run(&mut self.attend(workshop.command(arguments)))
    }

    /// The pixels of `tribar shot level`, which is left in `shot.png`.
    pub fn shoot(&self, workshop: &Workshop, options: &[&str]) -> Vec<[u8; 3]> {
        self.run(workshop, &[&["shot", "level", "-o", "shot.png"], options].concat()).expect(0, "");
        let file = BufReader::new(std::fs::File::open(workshop.path("shot.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgb = vec![[0; 3]; reader.output_buffer_size().unwrap() / 3];
        reader.next_frame(rgb.as_flattened_mut()).unwrap();
        rgb
    }

    /// Opens the window, and waits for a first frame that says `first`.
    pub fn play(&self, workshop: &Workshop, arguments: &[&str], first: &str) -> Window<'_> {
        self.open(workshop.command(&[&["play", "--verbose"], arguments].concat()), first)
    }

    pub fn open(&self, command: Command, first: &str) -> Window<'_> {
        let mut command = self.attend(command);
        let mut child = Running(command.stdout(Stdio::piped()).spawn().unwrap());
        let ((sender, lines), output) = (mpsc::channel(), child.0.stdout.take().unwrap());
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let window = Window { desk: self, child, lines };
        window.expect(first);
        window.xdotool("search --name Tribar windowfocus --sync");
        window
    }
}

impl Window<'_> {
    pub fn xdotool(&self, words: &str) {
        let mut command = self.desk.attend(Command::new("xdotool"));
        assert!(command.args(words.split(' ')).status().unwrap().success(), "xdotool {words}");
    }

    /// Waits for a line, and returns those that came before it.
    #[track_caller]
    pub fn expect(&self, words: &str) -> Vec<String> {
        let mut before = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.contains(words) => return before,
                Ok(line) => before.push(line),
                Err(_) => panic!("no `{words}` after {before:?}"),
            }
        }
    }

    /// Presses keys, with time for a frame after each.
    pub fn keys(&self, keys: &str) {
        keys.split(' ').for_each(|key| self.xdotool(&format!("key {key} sleep 0.25")));
    }

    /// Presses at the first point, and lets go at the last.
    pub fn drag(&self, points: &[Vec2]) {
        self.pull(points);
        self.xdotool("mouseup 1");
        sleep(Duration::from_millis(250));
    }

    /// What is on the screen now.
    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let mut command = self.desk.attend(Command::new("xwd"));
        let dump = command.args(["-root", "-silent"]).output().expect("./run test installs xwd").stdout;
        let pixels = dump[dump.len() - 4 * (SIZE[0] * SIZE[1]) as usize..].chunks(4);
        pixels.map(|bgra| [bgra[2], bgra[1], bgra[0]]).collect()
    }

    /// Waits until the pixel at a place passes a test.
    #[track_caller]
    pub fn expect_pixel(&self, at: Vec2, is_right: impl Fn([u8; 3]) -> bool) {
        let (index, began) = (at.y as usize * SIZE[0] as usize + at.x as usize, Instant::now());
        while !is_right(self.pixels()[index]) {
            assert!(began.elapsed() < PATIENCE, "the pixel at {at} stays {:?}", self.pixels()[index]);
            sleep(Duration::from_millis(100));
        }
    }

    /// Presses at the first point, and goes on to the last without letting go.
    pub fn pull(&self, points: &[Vec2]) {
        let moves: Vec<_> =
            points.iter().map(|at| format!("mousemove {} {} sleep 0.05", at.x.round(), at.y.round())).collect();
        self.xdotool(&format!("{} mousedown 1 {}", moves[0], moves.join(" ")));
    }

    pub fn click(&self, at: Vec2) {
        self.drag(&[at]);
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
        self.xdotool("key ctrl+q");
        assert!(self.child.0.wait().unwrap().success());
    }
}
