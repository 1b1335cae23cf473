-- The commands, in the order in which help lists them. Each is a module beside this one; anything else is `run`.
return { "report", "compare", "show", "verify", "rescore", "label", "agreement", "check", "list", "new", "repl" }
