action.sequence { function() end } --> `action.call`
