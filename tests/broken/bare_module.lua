return require "rotator" --> did you mean `mechanisms.rotator`?
