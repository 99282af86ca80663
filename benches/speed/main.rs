//! Tribar beside its peers, in one run. `docs/performance.md` has the method and the results.

mod bench;
mod commands;
mod growth;
mod in_process;
mod levels;
mod verdicts;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;

use std::path::PathBuf;

use clap::Parser;

use bench::Bench;

#[derive(Parser)]
struct Arguments {
    /// The sections to run [default: all]
    sections: Vec<String>,
    /// A program that times the peers: given a section's name, it prints `name value unit` lines
    #[arg(long)]
    peers: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

type Section = (&'static str, fn(&mut Bench));

const SECTIONS: &[Section] = &[
    ("paths", in_process::paths),
    ("relink", in_process::relink),
    ("tweens", in_process::tweens),
    #[cfg(all(feature = "window", target_os = "linux"))]
    ("frames", window::frames),
    #[cfg(all(feature = "window", target_os = "linux"))]
    ("reload", window::reload),
    ("solver", commands::solver),
    ("verdicts", verdicts::verdicts),
    ("proofs", commands::proofs),
    ("growth", growth::growth),
];

fn main() {
    let arguments = Arguments::parse();
    let mut bench = Bench::new(arguments.peers);
    println!("| Work | Tribar | Peer | Ratio |\n| --- | --- | --- | --- |");
    for (_, run) in SECTIONS
        .iter()
        .filter(|(name, _)| arguments.sections.is_empty() || arguments.sections.iter().any(|wanted| wanted == name))
    {
        run(&mut bench);
    }
}
