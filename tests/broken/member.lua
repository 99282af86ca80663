level.titel "x" --> did you mean `title`?
