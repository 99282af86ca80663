level.control { name = "go" }
level.control { name = "go" } --> the control `go` is declared twice
