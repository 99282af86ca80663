action.sequence { action.delay(1), ui.say "Hello", action.delay(1) } --> `action.say`
