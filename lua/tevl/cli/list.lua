-- tevl list: the models, cases, tools or faults that a run could use.
local tables = require "tevl.tables"
local terminal = require "tevl.terminal"
local text = require "tevl.text"

local LISTS = {}

function LISTS.models(settings)
  local rows = { { "MODEL", "KEY", "ENDPOINT" } }
  for _, name in ipairs(require("tevl.sim").names) do
    rows[#rows + 1] = { name, "none needed", "simulated" }
  end
  for _, model in ipairs(require("tevl.models").known(settings)) do
    local key = model.key_variable
    local state = key and (settings.config.env(key) and " (set)" or model.ready and " (optional)" or " (not set)")
    rows[#rows + 1] = { model.name, key and key .. state or "none needed", model.base_url or "needs --base-url" }
  end
  return rows
end

function LISTS.cases(settings)
  local cases, rows = require "tevl.cases", { { "CASE", "SECTION", "REQUEST" } }
  for _, case in ipairs(cases.select(cases.load(settings, require("tevl.domain").load(settings)), settings)) do
    rows[#rows + 1] = { case.id, case.section, case.rounds[1].say }
  end
  return rows
end

function LISTS.tools(settings)
  local domain, rows = require("tevl.domain").load(settings), { { "TOOL", "KIND", "DESCRIPTION" } }
  for _, schema in ipairs(domain:schemas(settings.lang or "en")) do
    local tool = schema["function"]
    rows[#rows + 1] = { tool.name, domain.tool(tool.name).kind, tool.description or "" }
  end
  return rows
end

function LISTS.faults()
  local rows = { { "FAULT", "WHAT IT DOES" } }
  for _, fault in ipairs(require("tevl.faults").builtin()) do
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
  examples = { "tevl list models", "tevl list cases --lang zh --only clarify", "tevl list tools --domain shop" },
  configure = function(parser)
    parser:argument("what", "what to list"):choices(tables.keys(LISTS))
    require("tevl.cli.options").add(parser, { "cases", "only", "all", "lang", "domain", "mcp", "assertions" })
  end,
  run = function(args)
    print_rows(LISTS[args.what](require("tevl.settings").load(args)))
    return 0
  end,
}
