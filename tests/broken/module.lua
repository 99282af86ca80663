require "mechanisms.rotater" --> did you mean `mechanisms.rotator`?
