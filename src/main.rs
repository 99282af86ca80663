fn main() -> std::process::ExitCode {
    tribar::cli::main()
}
