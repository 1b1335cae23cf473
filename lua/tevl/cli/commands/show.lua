-- tevl show: stored conversations as timelines, each with the expectation that failed or the judge's evidence.
local analyse = require("tevl.report").analysis
local document = require("tevl.report").document
local errors = require("tevl.base").errors
local matches = require("tevl.cases").selection.matches
local plain = require("tevl.report").plain
local selection = require "tevl.cli.selection"
local show_episode = require("tevl.report").episode
local source = require("tevl.record").source
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text
local went_wrong = require("tevl.report").trouble.went_wrong

local function picks(pattern, case)
  return matches(pattern, case.id, case.section) or matches(pattern, case.cluster, case.fault)
end

local function chosen_episodes(groups, patterns)
  local episodes, used, ids = {}, {}, {}
  for _, group in ipairs(groups) do
    for _, rows in ipairs { group.rows, group.rows_left_out } do
      for _, row in ipairs(rows) do
        local wanted = #patterns == 0
        for _, pattern in ipairs(patterns) do
          if picks(pattern, row.case) then
            wanted, used[pattern] = true, true
          end
        end
        episodes[#episodes + 1], ids[row.case.id] = wanted and { group = group, row = row } or nil, true
      end
    end
  end
  for _, pattern in ipairs(patterns) do
    if not used[pattern] then
      errors.usage("--only: no stored case matches '%s'%s", pattern, text.suggest(pattern, tables.keys(ids)))
    end
  end
  return episodes
end

local function run(args)
  local all, problems = selection.read(selection.paths(args))
  local analysis =
    analyse.of(selection.named(all, args.names), problems, { latest = args.latest, keep_simulated = true })
  local patterns = args.only[1] and tables.map(text.split(table.concat(args.only, ","), ","), text.trim) or {}
  local shown = 0
  for _, episode in ipairs(chosen_episodes(analyse.groups(analysis), patterns)) do
    local row = episode.row
    if not args.failed or row.error or row.marks.unsure or went_wrong(row) then
      local record = source.fetch(row)
      if not record then
        return errors.at(row.path, row.line, "cannot read this line again: it came from a pipe, or has changed")
      end
      local doc = document.new()
      show_episode(doc, episode.group, row, record)
      io.stdout:write(shown > 0 and "\n\n" or "")
      plain.print(doc)
      shown = shown + 1
    end
  end
  if shown == 0 then
    terminal.notice("none of these episodes failed")
  end
  return 0
end

return {
  summary = "read stored conversations",
  examples = { "tevl show --failed", "tevl show results --only direct-04 --latest 1" },
  configure = function(parser)
    selection.add(parser)
    parser:option("--only", "only this case, section or fault; repeatable, with * and ?"):argname("ID"):count("*")
    parser:flag("--failed", "only episodes that went wrong, ended in error or are unsure")
  end,
  run = run,
}
