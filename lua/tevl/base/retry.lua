-- Trying again, with jittered exponential backoff. The loop and the policy are the core's.
local core = require "tevl.core"
local limits = require "tevl.base.limits"
local task = require "tevl.base.task"

local retry = {}

local DEFAULT_RETRIES = 3
local FIRST_DELAY = (tonumber(os.getenv "TEVL_BACKOFF_MS") or 500) / 1000
local MAX_BACKOFF = 60 * FIRST_DELAY

---@class tevl.RetryFailure
---@field status integer? none for a network failure
---@field headers table<string, string>?
---@field retryable boolean? overrides what the status suggests
---@field retry_after number? seconds that the body asked for

---@generic S, T
---@param attempt fun(subject: S): T?, tevl.RetryFailure?
---@param subject S
---@param retries integer?
---@return T? result
---@return table? failure the last one
---@return integer retries made
function retry.run(attempt, subject, retries)
  return core.retry.run(attempt, subject, task.sleep, {
    retries = retries or DEFAULT_RETRIES,
    first_delay = FIRST_DELAY,
    max_backoff = MAX_BACKOFF,
    max_wait = limits.retry_wait_seconds,
  })
end

---The wait before a try that does not count as a retry. It stays short, so that the end of a long spell is soon seen.
---@param earlier integer such tries so far
---@return number seconds
function retry.pause(earlier)
  return math.min(FIRST_DELAY * 2 ^ earlier, MAX_BACKOFF / 3) * (1 + math.random()) / 2
end

---The wait that a reply's headers ask for.
---@param headers table<string, string>?
---@return number? seconds
function retry.after(headers)
  return core.retry.requested_delay { headers = headers }
end

return retry
