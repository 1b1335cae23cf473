-- The cases of a series of endpoint tests: one for each test, or for each of its variants.

local fs = require("tevl.base").fs
local json = require("tevl.base").json

---@class tevl.EndpointTest
---@field id string
---@field title string
---@field priority "P0"|"P1"
---@field requests integer how many each of its cases sends, if all goes well
---@field variants? table[] a case for each, such as A8/50; one may have a `priority` of its own
---@field alone? boolean it compares answers, so no other case may run beside it
---@field sets_cap? boolean it sets max_tokens itself, so a reply that is cut short is what it looks for
---@field run fun(ask: function, variant: table, model: table) only sends
---@field check fun(findings: tevl.Findings, exchanges: tevl.Exchange[], variant: table) only reads

---@class tevl.EndpointCase
---@field id string
---@field test table
---@field variant table
---@field priority string
---@field hash string

---@alias tevl.EndpointPlan {cases: tevl.EndpointCase[], by_id: table<string, tevl.EndpointCase>}

---@param tests tevl.EndpointTest[]
---@param shared? any data that the tests send, and that is not in their own files
---@return tevl.EndpointPlan
return function(tests, shared)
  local cases, by_id = {}, {}
  for _, test in ipairs(tests) do
    -- Prompts and checks are code, so it is the source that tells whether two runs compare.
    local source = fs.read(debug.getinfo(test.run, "S").source:sub(2))
    local hash = json.hash(shared and { source, shared } or source)
    for _, variant in ipairs(test.variants or { {} }) do
      local id = variant.name and test.id .. "/" .. variant.name or test.id
      by_id[id] = { id = id, test = test, variant = variant, priority = variant.priority or test.priority, hash = hash }
      cases[#cases + 1] = by_id[id]
    end
  end
  return { cases = cases, by_id = by_id }
end
