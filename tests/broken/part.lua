scene.add { parts = { arm = { blocks = { { at = { 0, 0, 0 } } } } } }
require "mechanisms.rotator" { part = "amr", axis = "+x" } --> unknown part `amr`; did you mean `arm`?
