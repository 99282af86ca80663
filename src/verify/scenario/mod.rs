//! Scenarios: scripted plays with expectations, in a Lua state of their own.

mod queries;
mod steps;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mlua::{Function, IntoLuaMulti, Lua, MultiValue, Table};

use crate::fault::{Fault, Site};
use crate::game::{Game, Move, Report};
use crate::limits;
use crate::pack::{Files, Pack, PackFile, Source};
use crate::script::args::{Args, Read};
use crate::script::{Cue, Sandbox, Services, our_chunk, random};

/// How one scenario went.
pub struct Outcome {
    pub name: String,
    pub failure: Option<Fault>,
    /// What the level and the scenario printed.
    pub output: Vec<String>,
    pub time: Duration,
    /// The level and the moves that were made in it, if it loaded.
    pub play: Option<(PackFile, Vec<Move>)>,
    pub ticks: u64,
}

/// How one file of scenarios went. A file that does not load is one failure.
pub struct FileOutcome {
    pub name: String,
    pub outcomes: Vec<Outcome>,
    /// All that was read, for `--watch`.
    pub files: Vec<Files>,
}

struct Declared {
    name: String,
    level: String,
    steps: Function,
    site: Option<Site>,
}

/// What the bindings share while a file's scenarios run.
struct Bench {
    files: RefCell<Files>,
    game: RefCell<Option<Game>>,
    output: RefCell<Vec<String>>,
    /// Prints, captions, sounds and notices that the scenario has not asked for yet.
    unread: RefCell<Vec<Report>>,
    /// The state of the scenarios' own `math.random`, which leaves the level's alone.
    random: RefCell<u64>,
}

impl Services for Bench {
    fn module(&self, name: &str) -> Result<Arc<Source>, Fault> {
        self.files.borrow_mut().module(name)
    }

    fn print(&self, line: String) -> Result<(), String> {
        let mut output = self.output.borrow_mut();
        output.push(crate::fault::shorten(&line, limits::PRINT_BYTES_PER_TICK));
        match output.len().is_power_of_two() {
            true => limits::at_most(
                output.iter().map(|line| line.len() + 32).sum(),
                limits::OUTPUT_BYTES,
                "bytes of output",
            ),
            false => Ok(()),
        }
    }
}

impl Bench {
    /// Takes the game's reports. A fault among them fails the scenario.
    fn listen(&self, game: &mut Game) -> Read<()> {
        let mut first = None;
        for report in game.take_reports() {
            match &report {
                Report::Fault(fault) => first = first.or(Some(level_failed(fault))),
                Report::Cue(Cue::Print(line)) => self.print(line.clone())?,
                _ => {}
            }
            self.unread.borrow_mut().push(report);
        }
        first.map_or(Ok(()), Err)
    }
}

fn level_failed(fault: &Fault) -> Fault {
    Fault::new(format!("the level failed at {fault}"))
}

/// One call of a method of `game`.
struct Call<'a> {
    lua: &'a Lua,
    bench: &'a Bench,
    game: &'a mut Game,
    args: Args,
}

/// The methods of `game`.
struct Methods<'a> {
    lua: &'a Lua,
    bench: &'a Rc<Bench>,
    table: Table,
}

impl Methods<'_> {
    fn add<R: IntoLuaMulti>(&self, name: &'static str, body: impl Fn(&mut Call) -> Read<R> + 'static) -> Read<()> {
        let bench = self.bench.clone();
        let method = self.lua.create_function(move |lua, arguments: MultiValue| {
            let (mut args, mut game) = (Args(arguments), bench.game.borrow_mut());
            let (true, Some(game)) = (args.next("self").value.is_table(), game.as_mut()) else {
                return Err(Fault::new(format!("call it with a colon, as in game:{name}(…)")).into());
            };
            let mut call = Call { lua, bench: &bench, game, args };
            let result = body(&mut call).and_then(|result| call.args.finish().map(|()| result));
            bench.listen(call.game)?;
            Ok(result.map_err(|fault| Fault::new(format!("game:{name}: {}", fault.message)))?)
        })?;
        Ok(self.table.raw_set(name, method)?)
    }
}

struct Suite {
    sandbox: Sandbox,
    bench: Rc<Bench>,
    methods: Table,
    expect: Table,
    declared: Rc<RefCell<Vec<Declared>>>,
}

impl Suite {
    fn new(bench: &Rc<Bench>) -> Result<Self, Fault> {
        let sandbox = Sandbox::new(bench.clone())?;
        let lua = &sandbox.lua;
        let methods = Methods { lua, bench, table: lua.create_table()? };
        steps::register(&methods)?;
        queries::register(&methods)?;
        let methods = methods.table;
        sandbox.publish("game", methods.clone())?;
        let expect: Table = our_chunk(lua, "=(expect)", include_str!("expect.lua"))?.call(&sandbox.globals)?;
        sandbox.publish("expect", expect.clone())?;
        let shared = bench.clone();
        let draw = move |_: &Lua, arguments| Ok(random::draw(&mut shared.random.borrow_mut(), &mut Args(arguments))?);
        sandbox.provide_math("random", lua.create_function(draw)?)?;
        let shared = bench.clone();
        let seed = move |_: &Lua, arguments| {
            shared.random.replace(random::seed(&mut Args(arguments))?);
            Ok(())
        };
        sandbox.provide_math("randomseed", lua.create_function(seed)?)?;
        let declared = Rc::new(RefCell::new(Vec::<Declared>::new()));
        let (list, caller, running) = (declared.clone(), sandbox.caller(), bench.clone());
        let scenario = lua.create_function(move |lua, arguments: MultiValue| {
            let mut args = Args(arguments);
            let (name, level) = (args.next("name").text()?, args.next("level").text()?);
            let (steps, mut list) = (args.next("steps").function()?, list.borrow_mut());
            if running.game.borrow().is_some() {
                return Err(Fault::new("a scenario cannot be declared inside another; is an `end` missing?").into());
            }
            limits::at_most(list.len() + 1, limits::THINGS, "scenarios").map_err(Fault::new)?;
            list.push(Declared { name, level, steps, site: caller(lua) });
            Ok(args.finish()?)
        })?;
        sandbox.provide("scenario", scenario)?;
        Ok(Self { sandbox, bench: bench.clone(), methods, expect, declared })
    }

    fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<(), Fault> {
        self.sandbox.arm(10 * limits::LUA_INSTRUCTIONS, limits::SCENARIO_TIME);
        self.sandbox.call(function, arguments)
    }

    fn run(&self, scenario: &Declared, read: &mut Vec<Files>) -> Outcome {
        let start = Instant::now();
        let mut attempt = || {
            let pack = self.bench.files.borrow().pack().clone();
            // A recording that lies outside any pack means a level of the current one.
            let current = Pack::current().filter(|_| matches!(pack, Pack::Lone(_)));
            let own = pack.level(&scenario.level).ok().filter(|level| level.pack == pack);
            let level = own.map_or_else(|| current.unwrap_or(pack).level(&scenario.level), Ok)?;
            let mut files = Files::new(level.pack.clone());
            let loaded = Game::load(&level, &mut files);
            read.extend((!read.contains(&files)).then_some(files));
            let mut game = loaded.map_err(|fault| level_failed(&fault))?;
            game.take_events();
            let heard = self.bench.listen(&mut game);
            self.bench.game.replace(Some(game));
            heard.and_then(|()| self.call(&scenario.steps, self.sandbox.globals.get::<Table>("game")?))
        };
        let failure = attempt().err().map(|fault| scenario.site.iter().fold(fault, Fault::or_at));
        let game = self.bench.game.take();
        self.bench.unread.take();
        Outcome {
            name: scenario.name.clone(),
            failure,
            output: self.bench.output.take(),
            time: start.elapsed(),
            ticks: game.as_ref().map_or(0, Game::ticks),
            play: game.map(|game| (game.level().clone(), game.moves().to_vec())),
        }
    }
}

fn bench(file: &PackFile) -> Rc<Bench> {
    let files = RefCell::new(Files::new(file.pack.clone()));
    let (game, output, unread, random) = Default::default();
    Rc::new(Bench { files, game, output, unread, random })
}

/// Runs the scenarios of a file whose names contain `filter`, whatever the letter case.
pub fn run_file(file: &PackFile, filter: &str) -> FileOutcome {
    let (bench, mut files) = (bench(file), Vec::new());
    let source = bench.files.borrow_mut().require(&file.path);
    let name = source.as_ref().map_or_else(|_| file.path.clone(), |source| source.name.clone());
    let outcomes = source.and_then(|source| {
        let suite = Suite::new(&bench)?;
        suite.call(&suite.sandbox.compile(&source, &suite.sandbox.globals)?, ())?;
        let mut declared = suite.declared.take();
        declared.retain(|scenario| scenario.name.to_lowercase().contains(&filter.to_lowercase()));
        // Each begins with the same random numbers, so that a filter changes no result.
        let random = *bench.random.borrow();
        let run = |scenario| {
            bench.random.replace(random);
            suite.run(scenario, &mut files)
        };
        Ok(declared.iter().map(run).collect())
    });
    let unloadable = |fault| {
        let (name, output, time) = ("the file loads".into(), bench.output.take(), Duration::ZERO);
        vec![Outcome { name, failure: Some(fault), output, time, play: None, ticks: 0 }]
    };
    files.push(bench.files.borrow().clone());
    FileOutcome { name, outcomes: outcomes.unwrap_or_else(unloadable), files }
}

/// Every binding of scenarios, as `owner.member`.
pub fn binding_names() -> Result<Vec<String>, Fault> {
    let suite = Suite::new(&bench(&PackFile { pack: Pack::Builtin, path: String::new() }))?;
    let members = |(owner, table): (&str, &Table)| {
        table.pairs::<String, Function>().flatten().map(|(name, _)| format!("{owner}.{name}")).collect::<Vec<_>>()
    };
    Ok([("game", &suite.methods), ("expect", &suite.expect)].into_iter().flat_map(members).collect())
}
