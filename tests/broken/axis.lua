scene.add { parts = { arm = { blocks = { { at = { 0, 0, 0 } } } } } }
require "mechanisms.slider" { part = "arm", axis = "up", stops = { 0 } } --> unknown direction `up`
