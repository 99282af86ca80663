---@meta

--- # Values
---Handles (nodes, parts, joints, controls, actors, props, timers) can be compared with `==`, used as
---keys, and kept in `level.state`. A *rule* is a function that only reads, and says what holds now:
---Tribar asks it again whenever something has changed. A *handler* is a function that hears of an
---event, and may change the game. Whatever declares a thing, a rule or a handler belongs at the top
---level of a script, not inside a handler.

---@alias Direction "+x"|"-x"|"+y"|"-y"|"+z"|"-z"

---Three numbers: x, y and z.
---@alias Triple number[]

---A colour of the palette, or one like "#d8a48f".
---@alias Color "stone"|"base"|"accent"|"trim"|"roof"|"dark"|"light"|"plant"|"water"|string

---@class Face
---@field at Triple The cell, as it stands with every joint at 0.
---@field face? Direction The default is "+y".
---@field part? string Needed only where several parts have a block in the cell. The ground is "".

---A node, a mark's name, a cell (which means its top), or a face.
---@alias NodeName Node|string|Triple|Face

---"linear", or one of sine, quad, cubic, quart, quint, expo, circ, back, bounce and elastic with "_in", "_out" or "_in_out".
---@alias Ease "linear"|"sine_in_out"|"quad_in"|"quad_out"|"quad_in_out"|"cubic_in_out"|"back_out"|"bounce_out"|string

---@class Pace
---@field time? number Seconds from start to end. The default is 0.5.
---@field speed? number Units in a second, in place of `time`.
---@field ease? Ease The default is "quad_in_out".

---What can be tweened. A joint has only a position.
---@alias Property "position"|"rotation"|"scale"|"color"|"opacity"

---@class Properties
---@field position? Triple|integer In cells, from the parent. A joint's counts quarter turns or cells.
---@field rotation? Triple Degrees about x, y and z. It turns about z first, then x, then y.
---@field scale? Triple|number
---@field color? Color
---@field opacity? number From 0 to 1.
