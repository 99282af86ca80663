level:title "x" --> call it with a dot, as in level.title(…)
