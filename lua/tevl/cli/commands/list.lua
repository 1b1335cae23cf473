-- tevl list: the models, cases, tools or faults that a run could use.
local case_files = require("tevl.cases").files
local domains = require("tevl.tools").domain
local fault_library = require("tevl.tools").fault_library
local load_settings = require("tevl.base").settings.load
local models = require("tevl.model").models
local options = require "tevl.cli.options"
local selection = require("tevl.cases").selection
local sim = require("tevl.run").sim
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local LISTS = {}

function LISTS.models(settings)
  local rows = { { "MODEL", "KEY", "ENDPOINT" } }
  for _, name in ipairs(sim.names) do
    rows[#rows + 1] = { name, "none needed", "simulated" }
  end
  for _, model in ipairs(models.known(settings)) do
    local key = model.key_variable
    local state = key and (settings.config.env(key) and " (set)" or model.ready and " (optional)" or " (not set)")
    rows[#rows + 1] = { model.name, key and key .. state or "none needed", model.base_url or "needs --base-url" }
  end
  return rows
end

function LISTS.cases(settings)
  local rows = { { "CASE", "SECTION", "REQUEST" } }
  for _, case in ipairs(selection.select(case_files.load(settings, domains.load(settings)), settings)) do
    rows[#rows + 1] = { case.id, case.section, case.rounds[1].say }
  end
  return rows
end

function LISTS.tools(settings)
  local domain, rows = domains.load(settings), { { "TOOL", "KIND", "DESCRIPTION" } }
  for _, schema in ipairs(domain:schemas(settings.lang or "en")) do
    local tool = assert(domain.tool(schema["function"].name))
    rows[#rows + 1] = { tool.name, tool.kind, schema["function"].description or "" }
  end
  return rows
end

function LISTS.faults()
  local rows = { { "FAULT", "WHAT IT DOES" } }
  for _, fault in ipairs(fault_library.builtin()) do
    rows[#rows + 1] = { fault.name, fault.description }
  end
  return rows
end

local function print_rows(rows)
  local widths = {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      row[column] = text.printable(cell):gsub("%s+", " ")
      widths[column] = math.max(widths[column] or 0, text.width(row[column]))
    end
  end
  for _, row in ipairs(rows) do
    for column = 1, #row - 1 do
      row[column] = text.pad(row[column], widths[column])
    end
    local line = table.concat(row, "  ")
    print(terminal.is_tty(io.stdout) and text.truncate(line, terminal.columns()) or line)
  end
end

return {
  summary = "list the models, cases, tools or faults that a run could use",
  examples = {
    "tevl list models",
    "tevl list cases --lang zh --only clarify",
    "tevl list tools --domain suites/examples/shop",
  },
  configure = function(parser)
    parser:argument("what", "what to list"):choices(tables.keys(LISTS))
    options.add(parser, { "cases", "only", "all", "lang", "domain", "mcp", "assertions" })
  end,
  run = function(args)
    print_rows(LISTS[args.what](load_settings(args)))
    return 0
  end,
}
