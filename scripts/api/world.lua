---@meta

--- # graph
---Links of the level's own, and questions about paths. The answers pay no heed to actors.
graph = {}

---@class CutOptions
---@field when? fun(): boolean? It holds only while this rule does.
---@field one_way? boolean It holds only from the first node to the second.

---@class LinkOptions: CutOptions
---@field cost? number What search counts it as. A step costs 1.
---@field travel? "walk"|"jump"|"fade" How a walker is seen to go along it.
---@field entrances? Prop[] A prop at the first node, and one at the second. A click on one takes the link, and a walker who fades steps into it.

---Adds a link.
---@param a NodeName
---@param b NodeName
---@param options? LinkOptions
function graph.link(a, b, options) end

---Takes away a link that the blocks make.
---@param a NodeName
---@param b NodeName
---@param options? CutOptions
function graph.cut(a, b, options) end

---Returns the cheapest path, with both its ends, if there is one.
---@param from NodeName
---@param to NodeName
---@return Node[]?
function graph.path(from, to) end

---Returns every node that can be reached, nearest first.
---@param from NodeName
---@return Node[]
function graph.reachable(from) end

--- # action
---An action is plain data that does nothing until it is run, and can be run any number of times.
action = {}

---@class Action

---@class TweenOptions: Pace
---@field by? boolean Whether the values are added to those at the start.

---Changes properties over time, and ends exactly on them.
---@param target Joint|Prop|Actor|Camera
---@param properties Properties
---@param options? TweenOptions
---@return Action
function action.tween(target, properties, options) end

---Moves through some positions, as one tween.
---@param target Joint|Prop|Actor|Camera
---@param points (Triple|integer)[]
---@param pace? Pace
---@return Action
function action.move(target, points, pace) end

---Waits.
---@param seconds number
---@return Action
function action.delay(seconds) end

---Raises a named event. This is how the end of an action is heard.
---@param event string
---@param ... any
---@return Action
function action.emit(event, ...) end

---Sends an actor to a node, and waits until it stands still. With no way there, it goes on at once.
---@param actor Actor
---@param node NodeName
---@return Action
function action.walk(actor, node) end

---Shows a line, and waits for a tap. Scenarios and the solver pass it.
---@param text string
---@return Action
function action.say(text) end

---Plays a sound, as `sound.play` does, and goes on at once.
---@param name string
---@param options? SoundOptions
---@return Action
function action.sound(name, options) end

---Runs a function as a handler. Like any handler, it is made while the level loads.
---@param handler fun()
---@return Action
function action.call(handler) end

---Waits until a rule holds. It is made while the level loads.
---@param rule fun(): any
---@return Action
function action.wait(rule) end

---Asks a question, and waits for the answer. Each answer is a text, or a text and the action that follows it.
---While it shows, the question is a control of this name, whose values are those texts. It is made while the level loads.
---@param name string
---@param text string
---@param answers (string|[string, Action])[]
---@return Action
function action.ask(name, text, answers) end

---Runs actions one after another.
---@param actions Action[]
---@return Action
function action.sequence(actions) end

---Runs actions side by side, until all have ended.
---@param actions Action[]
---@return Action
function action.parallel(actions) end

---Repeats an action, for ever unless `times` is given.
---@param body Action
---@param times? integer
---@return Action
function action.loop(body, times) end

---@class RunOptions
---@field name? string What to pause, resume or cancel it by. It replaces a running action of that name.
---@field block? boolean Whether it holds the player's input, as a cutscene does.

---Starts an action. A property that follows a rule cannot be tweened.
---@param what Action
---@param options? RunOptions
function action.run(what, options) end

---Pauses the action of that name.
---@param name string
function action.pause(name) end

---Lets it go on.
---@param name string
function action.resume(name) end

---Ends it where it is, and any walk that it is waiting for. A joint between two stops settles on the nearer.
---@param name string
function action.cancel(name) end

--- # camera
---The camera fits the level to the window, and can be tweened: its position shifts the view, its
---scale zooms, its rotation orbits, its colour tints, and its opacity fades the level into the sky.
---In a room it is that room's camera, and outside it moves the view of all.
---@class Camera
camera = {}

---Keeps something in the middle of the window. With nothing, shows the whole level again.
---@param target? NodeName|Actor|Part|Prop
function camera.focus(target) end

---Eases a property toward whatever a rule returns.
---@param property Property
---@param rule fun(): any
---@param pace? Pace
function camera.follow(property, rule, pace) end

--- # ui
ui = {}

---Shows a caption, for long enough to read it unless `seconds` is given.
---@param text string
---@param seconds? number
function ui.say(text, seconds) end

---Shows in the HUD whatever a rule returns, unless that is nil or false.
---@param rule fun(): string|number|false?
function ui.label(rule) end

--- # sound
sound = {}

---@class SoundOptions
---@field pitch? number In semitones, from -36 to 36.
---@field volume? number From 0 to 1.

---Plays `sounds/NAME.wav` or `sounds/NAME.ogg` of the pack, or else a built-in sound: ambience, bird,
---chime, door, lose, note, plate, refuse, step, tap or win. A pack's file takes the place of a built-in one.
---More than two channels are mixed down to stereo. `tribar check` names any file that cannot play.
---@param name string
---@param options? SoundOptions
function sound.play(name, options) end

---Loops the sound that a rule names, and fades from one to the next when its answer changes. Nil leaves the ambience.
---Two tunes are built in: morning and evening. A room's rule takes the place of the level's.
---@param rule fun(): string|false?
function sound.music(rule) end
