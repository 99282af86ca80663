---@meta

--- # scene
---Blocks, parts, marks and props.
scene = {}

---Adds the scene in `scenes/NAME.toml`.
---@param name string
function scene.load(name) end

---@class BlockSpec
---@field at? Triple
---@field from? Triple
---@field to? Triple
---@field shape? string
---@field facing? Direction
---@field up? Direction
---@field walk? boolean
---@field color? Color
---@field layer? integer

---@class PartSpec
---@field blocks? BlockSpec[]
---@field pivot? Triple
---@field parent? string
---@field color? Color
---@field layer? integer

---@class SceneSpec
---@field palette? string|table
---@field water? number
---@field backdrop? string
---@field blocks? BlockSpec[]
---@field parts? table<string, PartSpec>
---@field marks? table<string, Triple|Face>
---@field models? table<string, table>

---Adds to the scene, with the keys that a scene's file has.
---@param spec SceneSpec
function scene.add(spec) end

---Returns a node.
---@param node NodeName
---@return Node
function scene.node(node) end

---Returns a part.
---@param name string|Part
---@return Part
function scene.part(name) end

---Returns the room's whole ground as a part, in which all its other parts are nested. Given a joint, it turns the view.
---@return Part
function scene.ground() end

---Says whether a solid block fills a cell now.
---@param cell Triple
---@return boolean
function scene.is_solid(cell) end

---Fades to the palette that a rule returns: a name, a table as in a scene's file, or nil for the scene's own.
---A room's rule takes the place of the level's.
---@param property "palette"
---@param rule fun(): string|table|false?
function scene.follow(property, rule) end

---@class PropOptions
---@field name string
---@field model? string Without one, it is only something for other props to move with.
---@field at? Triple|string|Node A point, measured from the parent; or a node to stand on.
---@field parent? Part|string|Prop|Actor|Node
---@field rotation? Triple
---@field scale? Triple|number
---@field color? Color
---@field opacity? number
---@field layer? integer The default is its parent's.

---Declares a figure that can be moved freely, and has no bearing on paths.
---@param options PropOptions
---@return Prop
function scene.prop(options) end

--- # Node
---A face that can be walked on. It moves with its block.
---@class Node
local node = {}

---Returns those who stand on it, or are stepping on or off it.
---@return Actor[]
function node:actors() end

---Returns the node that a link leads to in a direction of the world, across illusions too.
---@param direction Direction
---@return Node?
function node:neighbor(direction) end

---Returns its block's cell, as it stands in the world.
---@return Triple
function node:cell() end

---Returns which way is up on it, in the world.
---@return Direction
function node:up() end

---Says whether any of it can be seen or, with an offset, whether a face like it could be so many cells away in the world.
---Only blocks hide, and not ornaments or props.
---@param offset? Triple
---@return boolean
function node:visible(offset) end

---Returns the first floor that is seen straight down the screen from it, or from the place so many cells away in the world.
---@param offset? Triple
---@return Node?
function node:below(offset) end

---Returns its part, unless it is on the ground.
---@return Part?
function node:part() end

---Hears an actor arrive on it, or arrive on the next.
---@param event "enter"|"leave"
---@param handler fun(actor: Actor)
function node:on(event, handler) end

---Returns its mark, or else its cell in words.
---@return string
function node:name() end

--- # Part
---A rigid group of blocks. It can have one joint; for a second motion, nest it in another part.
---@class Part
local part = {}

---Lets it turn about an axis through its pivot, in right-handed quarter turns.
---@param axis Direction
---@return Joint
function part:hinge(axis) end

---Lets it slide along an axis, in cells.
---@param axis Direction
---@return Joint
function part:rail(axis) end

---Returns those who are on it or on a part nested in it, or are stepping on or off.
---@return Actor[]
function part:actors() end

---Returns its pivot, as it is written.
---@return Triple
function part:pivot() end

---Returns its lowest and its highest corner cell, as they are written.
---@return Triple, Triple
function part:bounds() end

---Makes it vanish whenever a rule does not hold.
---@param rule fun(): boolean?
function part:when(rule) end

---Draws it in the layer that a rule returns, or eases its colour or its opacity toward that. The colour is that of
---its own blocks that have the part's. However faint it is, it is still there; `part:when` takes it away.
---@param property "layer"|"color"|"opacity"
---@param rule fun(): any
---@param pace? Pace
function part:follow(property, rule, pace) end

---Returns its name.
---@return string
function part:name() end

--- # Joint
---While a joint is held or moving, its part has no links to the outside.
---@class Joint
local joint = {}

---Eases it toward the whole number that a rule returns, and turns round in mid-move if that changes.
---@param property "position"
---@param rule fun(): integer
---@param pace? Pace
function joint:follow(property, rule, pace) end

---Returns where it last stood still.
---@return integer
function joint:position() end

---Says whether it is held or moving.
---@return boolean
function joint:moving() end

---Hears it come to rest.
---@param event "rest"
---@param handler fun(position: integer)
function joint:on(event, handler) end

---Returns its part's name.
---@return string
function joint:name() end

--- # Prop
---@class Prop
local prop = {}

---Eases a property toward whatever a rule returns. Its "parent" changes at once: to an actor, a node, a part, a prop
---that was declared before it or, for nil, its first.
---@param property Property|"parent"
---@param rule fun(): any
---@param pace? Pace
function prop:follow(property, rule, pace) end

---Returns its name.
---@return string
function prop:name() end
