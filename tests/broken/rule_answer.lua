level.control { name = "go" }:allow(function() return 0 end) --> must be true or false
