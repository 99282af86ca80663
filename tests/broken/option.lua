scene.add { parts = { arm = { blocks = { { at = { 0, 0, 0 } } } } } }
require "mechanisms.rotator" { part = "arm", axsi = "+x" } --> unknown option `axsi`; did you mean `axis`?
