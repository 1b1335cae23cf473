-- What a job under --budget has spent beyond what its records say: requests in flight or lost, and episodes cut off.
-- It is on disk before each request is sent, so that --resume counts it however the job ended.
local files = require "tevl.run.files"
local fs = require("tevl.base").fs
local json = require("tevl.base").json

local ledger = {}

local ROUNDING = 1e-9

---A task's requests are entered in the ledger that its locals hold.
---@class tevl.Ledger
---@field dollars number
---@field private path string
---@field private file file*?
local Ledger = {}
Ledger.__index = Ledger

---Writes nothing yet.
---@param plan tevl.Plan
---@param job tevl.Job
---@return tevl.Ledger
function ledger.open(plan, job)
  local setup = job.setup
  -- Not named after the batch, since a job that recorded nothing resumes as a new one.
  local name = json.hash { setup.label, setup.hashes, setup.settings, setup.seed, setup.batch.temperatures }
  local path = fs.join(files.folder(plan, job), ".spend_" .. name .. files.shard_mark(job))
  local stored = plan.settings.resume and tonumber(fs.read(path) or "")
  return setmetatable({ path = path, dollars = math.max(stored or 0, 0) }, Ledger)
end

---@param dollars number below zero for money that was not needed, or that a record now holds
---@return boolean written
---@return string? problem
function Ledger:add(dollars)
  local problem
  if not self.file then
    self.file, problem = io.open(self.path, "wb")
  end
  local file = self.file
  if not file then
    return false, problem
  end
  self.dollars = self.dollars + dollars
  file:seek "set"
  file:write(("%24.12f\n"):format(self.dollars))
  local flushed, cause = file:flush()
  return flushed ~= nil, cause and ("%s: %s"):format(self.path, cause)
end

---Leaves no file if the records hold all that was spent.
function Ledger:close()
  if self.file then
    self.file:close()
    self.file = nil
    if self.dollars < ROUNDING then
      os.remove(self.path)
    end
  end
end

return ledger
