
levle.title "x" --> unknown global `levle`; did you mean `level`?
