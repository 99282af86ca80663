level.title "x"
local = 1 --> <name> expected
