level.room("hall", function()
  level.room("closet", function() end) --> not in a handler, a rule or another room
end)
