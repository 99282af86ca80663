//! Makes Cargo embed the built-in pack again when one of its files changes.

fn main() {
    for folder in ["scripts", "scenes", "tests/scenarios"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
