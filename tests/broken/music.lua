sound.music(function() return "mourning" end) --> did you mean `morning`?
