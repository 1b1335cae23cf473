std = "lua54"
-- StyLua owns the layout, and luacheck would count a Chinese character's bytes.
max_line_length = false
exclude_files = { ".build" }
files["tests"] = { std = "+busted" }
