scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } } }
local key = require "mechanisms.item" { at = { 0, 0, 0 } }
key:stand { 2, 0, 0 } --> with a dot, not a colon
