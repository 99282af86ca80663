---@meta

--- # Scenarios
---These names exist only in scenario files.

---Declares a scenario, which plays a fresh game of a level.
---@param name string
---@param level string
---@param steps fun(game: Game)
function scenario(name, level, steps) end

--- # game
---A step fails if it is refused, or if the level's code fails during it.
---@class Game
local game = {}

---@class StepOptions
---@field wait? boolean With false, the step returns at once. Else it runs until the game is at rest.

---Sends the player to a node.
---@param node string|Triple|Face
---@param options? StepOptions
function game:walk(node, options) end

---Taps a control, or sends it to a value.
---@param control string
---@param value? any
---@param options? StepOptions
function game:use(control, value, options) end

---Takes hold of a control.
---@param control string
---@param options? StepOptions
function game:grab(control, options) end

---Leads the held control's actor toward a value.
---@param value any
---@param options? StepOptions
function game:drag(value, options) end

---Lets go of the held control at a value.
---@param value any
---@param options? StepOptions
function game:release(value, options) end

---Lets some seconds pass, or else waits until the game is at rest.
---@param seconds? number
function game:wait(seconds) end

---Takes back the last move that changed something.
---@param options? StepOptions
function game:undo(options) end

---Makes it again.
---@param options? StepOptions
function game:redo(options) end

---Goes back to the start.
---@param options? StepOptions
function game:restart(options) end

---Loads the level's files again, as a save does.
---@param options? StepOptions
function game:reload(options) end

---Sets one of the level's tweaks.
---@param name string
---@param value number|boolean
---@param options? StepOptions
function game:tweak(name, value, options) end

---Runs Lua in the level, as the console does.
---@param code string
---@param options? StepOptions
function game:eval(code, options) end

---Puts the player at a room's first door at once.
---@param room string
---@param options? StepOptions
function game:jump(room, options) end

---Skips the cutscene that is running, up to its end or its next question.
---@param options? StepOptions
function game:skip(options) end

---Returns the name of the room that is played.
---@return string?
function game:room() end

---Returns the name of the music that plays.
---@return string?
function game:music() end

---Says how the game stands.
---@return "playing"|"won"|"lost"
function game:outcome() end

---Returns why the level was lost.
---@return string?
function game:reason() end

---Returns the seconds that have passed.
---@return number
function game:time() end

---Returns the mark under the player, or under another actor.
---@param actor? string
---@return string?
function game:at(actor) end

---Returns that mark, or else the cell in words.
---@param actor? string
---@return string
function game:where(actor) end

---Says whether the player, or another actor, has a way to a node now.
---@param node string|Triple|Face
---@param actor? string
---@return boolean
function game:can_reach(node, actor) end

---Returns the kind of the link from one node to another, if there is one.
---@param from string|Triple|Face
---@param to string|Triple|Face
---@return "flat"|"illusion"|"script"?
function game:link(from, to) end

---Says whether the player could use a control now.
---@param control string
---@return boolean
function game:can_use(control) end

---Returns the value of a control that drags a joint.
---@param control string
---@return integer
function game:value(control) end

---Returns where a part's joint is, also between stops.
---@param part string
---@return number
function game:position(part) end

---Returns the properties of a prop, an actor or the "camera".
---@param name string
---@return Properties
function game:prop(name) end

---Returns the name of the actor, node, part or prop that a prop moves with.
---@param name string
---@return string
function game:parent(name) end

---Returns a copy of the level's state, a room's or a named one, with names in place of handles.
---@param name? string
---@return table
function game:state(name) end

---Returns the texts of the HUD's labels.
---@return string[]
function game:labels() end

---Returns the events since the last call: a named one by its name, the others like "arm:use".
---@return string[]
function game:events() end

---Returns the prints, captions and notices since the last call, and the sounds like "sound:chime".
---@return string[]
function game:output() end

--- # expect
expect = {}

---Fails unless two values are equal. Tables are compared by content.
---@param actual any
---@param expected any
---@param note? string
function expect.equal(actual, expected, note) end

---The same, with numbers allowed to differ by a little.
---@param actual any
---@param expected any
---@param tolerance? number The default is 1e-6.
function expect.near(actual, expected, tolerance) end

---Fails unless a list has an item, or a string has a piece.
---@param whole table|string
---@param piece any
---@param note? string
function expect.contains(whole, piece, note) end

---Fails unless a function does, with a message that has these words.
---@param steps function
---@param words? string
function expect.fails(steps, words) end
