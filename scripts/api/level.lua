---@meta

--- # level
---The title, the kept state, events, the outcome, and the things that a level declares.
level = {}

---Names the level in the menu and on its opening.
---@param title string
function level.title(title) end

---Declares a room, runs the function that builds it, and returns what that returns. In the function, and in
---the rules and handlers made there, cells and names mean the room's; elsewhere a name is "room/name".
---With no arguments, returns the name of the room that is played.
---@param name? string
---@param build? fun(name: string): ...
---@return any ...
function level.room(name, build) end

---Makes a node a goal: the level is won when the player enters it.
---@param node NodeName
function level.goal(node) end

---Returns a table that undo, reload, saved games and the solver all keep. It holds numbers, strings,
---booleans, handles and tables of those. Changing any other variable of the script during play is an
---error. A mechanism gives its own table a name.
---@generic T: table
---@param name string
---@param defaults T
---@return T
---@overload fun(defaults: table): table
function level.state(name, defaults) end

---@class TweakOptions
---@field min? number
---@field max? number
---@field step? number

---Returns a value that the tweak panel (F2) can change while playing. With whole numbers for the
---default and the options, it stays whole.
---@generic T: number|boolean
---@param name string
---@param default T
---@param options? TweakOptions
---@return T
function level.tweak(name, default, options) end

---Returns a whole number that differs from play to play, for `math.randomseed`. Saved games and recordings keep it.
---It is the tweak "seed", which is 1 in scenarios and on the command line unless they set it.
---@return integer
function level.seed() end

---Hears a named event. In a room, it hears those raised there and outside the rooms; outside, it hears all.
---Tribar itself raises "won" and "lost".
---@param event string
---@param handler function
function level.on(event, handler) end

---Raises a named event, whose handlers run later in the same tick, and get the other arguments.
---Tables are copied, so to have a handler change a table in a state, pass its key.
---@param event string
---@param ... any
function level.emit(event, ...) end

---@class WatchOptions
---@field from? any What the first answer is compared with. Without it, the first answer is no change.

---Hears that a rule's answer has changed, with the new answer and the old. Nil counts as false, and tables
---are compared by what they hold. A room's rule is watched only while the player is there, and catches up then.
---@param rule fun(): any
---@param handler fun(now: any, before: any)
---@param options? WatchOptions
function level.watch(rule, handler, options) end

---Wins the level.
function level.win() end

---Loses the level.
---@param reason? string
function level.lose(reason) end

---Wins the level as soon as a rule holds.
---@param rule fun(): boolean?
function level.win_when(rule) end

---Loses the level as soon as a rule holds, or gives a reason. It is asked before `level.win_when`.
---@param rule fun(): boolean|string?
function level.lose_when(rule) end

---Says how the game stands.
---@return "playing"|"won"|"lost"
function level.outcome() end

---Checks a mechanism's options, and blames the line that gave them. Build mode makes its form from this call.
---Each type is one of Lua's, or "list", "node", "cell", "part", "actor", "mechanism", "direction", "stops" or "color".
---Several are joined with `|`, and a `?` at the end says that the option can be left out.
---@param name string The mechanism's name, for the message.
---@param options table
---@param types table<string, string>
function level.options(name, options, types) end

---@class TimerOptions
---@field deadline? boolean Running out loses the level, wherever the player is. That keeps the solver's search small.

---Declares a timer, which stands still until it is started.
---@param name string
---@param options? TimerOptions
---@return Timer
function level.timer(name, options) end

---@class ControlOptions
---@field name string
---@field values? any[] Whole numbers for a joint, nodes for an actor, and else numbers, strings or booleans. Without any, an actor goes wherever it can.
---@field drag? Joint|Actor What the player drags. Without it, the control is tapped, and keeps no value.
---@field start? integer The value at which a joint's control begins. The default is 0, or else the first.
---@field with? table<Joint, number> Other joints that move under the hand, each with its ratio.
---@field handle? Prop|Actor|Part|(Prop|Actor|Part)[] What the pointer finds it by. A tap control without one gets buttons.

---Declares something that the player operates. Its values are all that the keyboard, recordings and
---the solver need to know of it.
---@param options ControlOptions
---@return Control
function level.control(options) end

---@class PlayerOptions
---@field at NodeName
---@field facing? Direction
---@field model? string
---@field color? Color
---@field scale? Triple|number
---@field speed? number Steps in a second. The default is 4.
---@field carries? Part|string A part that goes wherever it does, and that others can ride.

---Declares the actor whom clicks send walking, who is called "player". Without options, returns
---the actor who is played now.
---@param options? PlayerOptions
---@return Actor
function level.player(options) end

---Makes another actor the one whom clicks send walking, and whose room is shown. It is for handlers.
---@param actor Actor
function level.play_as(actor) end

---@class ActorOptions: PlayerOptions
---@field name string
---@field solid? boolean Whether it blocks other solid actors. The default is true.
---@field roams? boolean Whether it walks for ever, so that nothing waits for it to rest.
---@field turns? boolean Whether it turns to look the way that it goes. The default is true.

---Declares a figure that stands on nodes, rides parts and walks links.
---@param options ActorOptions
---@return Actor
function level.actor(options) end

--- # Control
---@class Control
local control = {}

---Returns the value of a control that drags a joint, or the node of one that drags an actor.
---@return any
function control:value() end

---Uses the control, whatever its locks say. Returns false if its actor has no way there.
---@param value? any
---@return boolean
function control:set(value) end

---Locks the control whenever a rule does not hold. All of its rules must.
---It is also locked while all that shows it is on parts that have vanished.
---@param rule fun(): boolean?
function control:allow(rule) end

---Says whether its rules allow it to be used.
---@return boolean
function control:allowed() end

---Hears a tap, or a change of value.
---@param event "use"
---@param handler fun(value: any)
function control:on(event, handler) end

---Returns its name.
---@return string
function control:name() end

--- # Actor
---An actor takes up both nodes during a step. If its next link goes, it stops on a node. If its node
---goes, it falls, and returns to its start, or to where it came into the room.
---@class Actor
local actor = {}

---Returns the node that it stands on, or is leaving.
---@return Node
function actor:node() end

---Says whether it is on its way somewhere.
---@return boolean
function actor:walking() end

---Returns the way that it looks, in the world.
---@return Direction
function actor:facing() end

---Turns it to a direction, or toward a node that is linked to its own.
---@param toward Direction|Node
function actor:face(toward) end

---Sends it along the cheapest path, and returns whether there is one, or may be once parts rest.
---@param node NodeName
---@return boolean
function actor:walk(node) end

---Ends its walk after the step in hand.
function actor:stop() end

---Moves it at once, and returns whether the node was free.
---@param node NodeName
---@return boolean
function actor:place(node) end

---Eases a property toward whatever a rule returns.
---@param property Property
---@param rule fun(): any
---@param pace? Pace
function actor:follow(property, rule, pace) end

---Hears each step (with the node that it came from), the end of a walk, a walk cut short, or a fall.
---If it hears "push", another solid actor who is sent to its node walks up to it, faces it and stops,
---and the handler gets that actor.
---@param event "step"|"arrive"|"stop"|"fall"|"push"
---@param handler fun(node: Node, from: Node)
---@overload fun(self: Actor, event: "push", handler: fun(by: Actor))
function actor:on(event, handler) end

---Returns its name.
---@return string
function actor:name() end

--- # Timer
---@class Timer
local timer = {}

---Starts it, or starts it again.
---@param seconds number
function timer:start(seconds) end

---Stops it, without raising "done".
function timer:stop() end

---Says whether it runs.
---@return boolean
function timer:running() end

---Returns the seconds to go, or 0. Outside a label, reading this makes the solver's search larger.
---@return number
function timer:left() end

---Hears it run out.
---@param event "done"
---@param handler fun()
function timer:on(event, handler) end

---Returns its name.
---@return string
function timer:name() end
