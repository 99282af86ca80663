std = "lua54"
max_line_length = 120
exclude_files = { "target", "tests/broken" }
read_globals = { "level", "scene", "graph", "action", "camera", "ui", "sound" }

local scenarios = { read_globals = { "scenario", "expect" } }
files["tests/scenarios"] = scenarios
files["src/cli/template/scenario.lua"] = scenarios
-- Definitions are globals and empty functions by their nature, and each annotation is one line.
files["scripts/api"] = { ignore = { "1..", "2..", "631" } }
