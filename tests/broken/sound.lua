sound.play "chim" --> did you mean `chime`?
