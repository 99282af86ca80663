scene.add { blocks = { { att = { 0, 0, 0 } } } } --> unknown key `att`; did you mean `at`?
