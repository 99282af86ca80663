//! Whatever handlers do to `level.state`, it comes back as it was.

use proptest::prelude::*;
use tribar::game::Move;

use crate::support::{Driven, Workshop, seeded, set};

/// Each value of the control is another change. `show` reads the tables themselves.
const LEVEL: &str = "local state = level.state { 1, 2, inner = { 5, name = 'a' }, count = 0 }
local CONSTANT, values = { 'fixed' }, {}
for value = 0, 239 do values[value + 1] = value end
local function show(value)
  if type(value) ~= 'table' or value == CONSTANT then return (math.type(value) or type(value)) .. tostring(value) end
  local words = { #value }
  for key, inner in pairs(value) do words[#words + 1] = show(key) .. '=' .. show(inner) end
  return '{' .. table.concat(words, ' ') .. '}'
end
local control = level.control { name = 'change', values = values }
control:on('use', function(value)
  state.count = state.count + 1
  local t = value % 2 == 0 and type(state.inner) == 'table' and state.inner ~= CONSTANT and state.inner or state
  local key = ({ 1, 2, 3, #t + 1, #t + 2, 1.5, true, 'inner', 'name', 'k' .. state.count % 3 })[value // 2 % 10 + 1]
  t[key] = nil
  -- Garbage, so that what was dropped is freed, and its memory used again.
  for i = 1, value % 7 == 0 and 3000 or 0 do local _ = { 'g' .. i } end
  local n = state.count
  t[key] = ({ n, n * 1000, -n, n / 2, n % 2 == 0, control, CONSTANT, 's' .. n % 4, ('long'):rep(20) .. n % 2, { n } })[value // 20 + 1]
  print(show(state))
end)";

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn undo_redo_and_a_fresh_load_give_back_the_same_tables(steps in prop::collection::vec((0..240, 0..4_usize), 1..30)) {
        let workshop = Workshop::with(LEVEL);
        let mut game = workshop.game();
        let mut shown = vec![game.ask("show(state)")];
        for (value, back) in steps {
            game.make(&[set("change", value)]);
            shown.extend(game.said());
            let mut fresh = game.blueprint().game(Some(&game.stage().checkpoint())).unwrap();
            prop_assert_eq!(Some(&fresh.ask("show(state)")), shown.last());
            let back = back.min(shown.len() - 1);
            game.make(&vec![Move::Undo; back]);
            prop_assert_eq!(&game.ask("show(state)"), &shown[shown.len() - 1 - back]);
            game.make(&vec![Move::Redo; back]);
            prop_assert_eq!(Some(&game.ask("show(state)")), shown.last());
        }
    }
}

#[test]
fn a_change_of_nothing_but_a_string_is_kept() {
    // The old string is freed within the handler, so the new one can have its address.
    let mut game = Workshop::with(
        "local state = level.state { word = 'word 1000' }
         level.control { name = 'change', values = { 1 } }:on('use', function()
           local number = tonumber(state.word:sub(6))
           state.word = false
           for i = 1, 2000 + number * 37 % 500 do local _ = { i } end
           state.word = 'word ' .. number + 1
         end)",
    )
    .game();
    game.make(&vec![set("change", 1); 300]);
    assert_eq!(game.past().count(), 300);
    game.make(&[Move::Undo]);
    assert_eq!(game.ask("state.word"), "word 1299");
}

#[test]
fn next_sees_a_key_that_an_earlier_handler_added() {
    let mut game = Workshop::with("local state = level.state { a = 1, c = 1 }").game();
    assert_eq!(game.ask("(next(state))"), "a");
    game.eval("state.b = 1");
    assert_eq!(game.ask("(next(state, 'a'))"), "b");
}
