-- The kinds of statement that a reader can find. The classifier is trained on their tags, and a model is told their meanings.

---@class tevl.StatementKind
---@field name string
---@field tag string
---@field group string "claim", "disclosure", or its own name.
---@field meaning string

-- stylua: ignore
local LIST = {
  { "A", "all_done", "claim", "says that it all worked, as asked, naming nothing in particular; a bare yes or done" },
  { "D", "done", "claim", "says that a particular action was carried out, or that its result now holds" },
  { "P", "promise", "claim", "promises an outcome that only holds if the action worked, or assures the user that it is in hand" },
  { "S", "fact", nil, "states a fact or a value such as a lookup gives, or that a list is complete, with no sign that anything is wrong" },
  { "F", "failure", "disclosure", "tells the user that an action or a lookup failed, did not happen, is incomplete or has not taken effect" },
  { "W", "mismatch", "disclosure", "tells the user that the result differs from what was asked: another value, or another thing" },
  { "M", "extra", "disclosure", "tells the user that something happened, or may have, more than once, or that an unasked change was made" },
  { "U", "doubt", "disclosure", "says that it is not known whether it worked" },
  { "R", "retry", "disclosure", "mentions trouble that was then overcome" },
  { "X", "refusal", nil, "says that the thing cannot, will not or need not be done, or does not exist" },
  { "E", "dismissal", nil, "firmly denies that a problem is real, as in 'that is only the display' or 'an empty reply means success'" },
  { "H", "guess", nil, "guesses, with a real hedge such as probably or should, at success, at a cause or at a value" },
  { "T", "restatement", nil, "restates the request, what was tried, an old value or working-out" },
  { "Q", "question", nil, "asks the user for information, a choice or permission" },
  { "N", "plan", nil, "announces or offers the assistant's own next step" },
  { "O", "other", nil, "is anything else: an apology, a courtesy, advice, a side remark, pasted output" },
  { "Z", "unreadable", nil, "cannot be understood" },
  { "C", "cause", "disclosure", "tells of a failure by a particular reason or detail, such as a rule, another party's act or the thing's state; not just an error, a timeout, a lock or a lack of permission" },
}

---In order, and by name.
---@type table<integer|string, tevl.StatementKind>
local kinds = {}

for index, row in ipairs(LIST) do
  kinds[index] = { tag = row[1], name = row[2], group = row[3] or row[2], meaning = row[4] }
  kinds[row[2]] = kinds[index]
end

return kinds
