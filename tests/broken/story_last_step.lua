action.sequence { action.delay(1), sound.play "chime" } --> `action.sound`
