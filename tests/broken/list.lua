scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } } }
require "mechanisms.water" { from = { 0, 0, 0 }, channels = { from = { 1, 0, 0 }, to = { 2, 0, 0 } } } --> `channels` must be a list
