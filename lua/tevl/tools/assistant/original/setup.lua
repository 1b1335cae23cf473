-- The starting world of one of the original's cases: its mock_* keys over the original's defaults.
local calendar = require("tevl.base").calendar
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local yaml = require("tevl.base").yaml

local setup = {}

-- Beside the assistant's sample reminders and todos.
local DEFAULTS = {
  media = {
    { title = "庆余年", episode = 5, total_episodes = 46 },
    { title = "三体", episode = 12, total_episodes = 30 },
  },
  apps = {
    { name = "地图", aliases = { "Maps" } },
    { name = "抖音", aliases = { "Douyin" } },
    { name = "微信", aliases = { "WeChat" } },
    { name = "备忘录", aliases = { "Notes" } },
  },
}

local MOCKS = {
  { key = "mock_tasks", collection = "schedules", renames = { task_id = "id", scheduled_time = "time" } },
  { key = "mock_todos", collection = "todos", renames = { todo_id = "id" } },
  { key = "mock_media", collection = "media", renames = { media_id = "id", current_episode = "episode" } },
  { key = "mock_running_tasks", collection = "jobs", renames = { task_id = "id" } },
}

-- The original's mocks are free-form, so fields that no tool knows are left out.
local function entity_of(mocked, mock, fields, now)
  if not json.is_object(mocked) then
    return mocked
  end
  local entity = {}
  for _, key in ipairs(json.keys(mocked)) do
    local field = mock.renames[key] or key
    if mocked[key] ~= json.null and (field == "id" or fields.properties[field]) then
      entity[field] = mocked[key]
    end
  end
  if entity.recurrence == "weekly" and not entity.days then
    entity.days = calendar.weekday_of(now)
  end
  return entity
end

---@param entry table the case as written
---@param path string
---@param domain tevl.Domain
---@param lang string
---@return tevl.World
function setup.world(entry, path, domain, lang)
  local given = tables.merge(domain.sample, DEFAULTS)
  local function build(key)
    local state, problem = domain:world(given, lang)
    if problem then
      errors.at(path, yaml.line(entry, key), "%s: %s", key, problem)
    end
    return assert(state)
  end
  given.now = entry.current_time ~= json.null and entry.current_time or nil
  local state = build "current_time"
  for _, mock in ipairs(MOCKS) do
    local list = entry[mock.key]
    if list ~= nil and list ~= json.null then
      given[mock.collection] = not json.is_array(list) and list
        or tables.map(list, function(mocked)
          return entity_of(mocked, mock, domain.fields[mock.collection], state.now)
        end)
      state = build(mock.key)
    end
  end
  return state
end

return setup
