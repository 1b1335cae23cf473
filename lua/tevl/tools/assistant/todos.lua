-- The todo list.
local items = require "tevl.tools.assistant.items"
local match = require "tevl.tools.assistant.match"
local tables = require("tevl.base").tables
local world = require "tevl.tools.world"

local TODO = {
  noun = "todo",
  field = "content",
  id_key = "todo_id",
  status_key = "todo_status",
  open = { pending = true },
  label = function(item)
    return ("%s (%s, %s)"):format(item.id, item.content, item.status)
  end,
}

local DEFAULTS = { status = "pending", priority = "medium" }

local CONTENT =
  { name = "content", required = true, description = { en = "What is to be done.", zh = "要做的事。" } }
local PRIORITY = {
  name = "priority",
  enum = { "high", "medium", "low" },
  synonyms = { normal = "medium", ["高"] = "high", ["中"] = "medium", ["低"] = "low" },
  description = { en = "medium if omitted.", zh = "优先级；省略则为 medium。" },
}
local DUE_DATE = {
  name = "due_date",
  type = "date",
  description = { en = "The day it is due, YYYY-MM-DD.", zh = "截止日期，YYYY-MM-DD。" },
}
local STATUS = {
  name = "status",
  enum = { "pending", "completed" },
  synonyms = { done = "completed" },
  unset = "all",
  description = { en = "Only those with this status.", zh = "只看该状态的待办。" },
}
local WHICH = {
  { name = "todo_id", description = { en = "The todo's id.", zh = "待办的 ID。" } },
  {
    name = "description",
    description = {
      en = "Words from its content, if the id is not known.",
      zh = "不知道 ID 时，填待办内容中的词语。",
    },
  },
}

local create_todo = {
  name = "create_todo",
  kind = "write",
  description = {
    en = "Add an item to the todo list. A todo never rings.",
    zh = "在待办清单中添加一项。待办不会响铃。",
  },
  parameters = { CONTENT, PRIORITY, DUE_DATE },
  run = function(args, state)
    return items.echo(world.add(state, "todos", tables.merge(DEFAULTS, args)), TODO)
  end,
}

local complete_todo = {
  name = "complete_todo",
  kind = "write",
  description = {
    en = "Mark one todo as done, named by its id or by a description.",
    zh = "把一项待办标记为已完成，用 ID 或描述指定。",
  },
  parameters = WHICH,
  run = function(args, state)
    local todo, problem = items.pick(state.todos, args, TODO)
    if not todo then
      return nil, problem
    elseif todo.status == "completed" then
      return nil, ("todo %s is already completed"):format(todo.id)
    end
    todo.status = "completed"
    return items.echo(todo, TODO)
  end,
}

local list_todos = {
  name = "list_todos",
  kind = "read",
  description = {
    en = "List todos with their ids, statuses and due dates.",
    zh = "列出待办及其 ID、状态和截止日期。",
  },
  parameters = {
    STATUS,
    {
      name = "keyword",
      description = {
        en = "Only those whose content has these words.",
        zh = "只看内容包含该关键词的待办。",
      },
    },
  },
  run = function(args, state)
    local found = tables.filter(match.all(state.todos, "content", args.keyword), function(todo)
      return not args.status or todo.status == args.status
    end)
    return items.listing("todos", found, #state.todos, TODO)
  end,
}

local delete_todo = {
  name = "delete_todo",
  kind = "write",
  description = {
    en = "Remove one todo from the list, named by its id or by a description.",
    zh = "从清单中删除一项待办，用 ID 或描述指定。",
  },
  parameters = WHICH,
  run = function(args, state)
    local todo, problem = items.pick(state.todos, args, TODO)
    if not todo then
      return nil, problem
    end
    local _, index = world.find(state.todos, todo.id)
    table.remove(state.todos, index)
    return tables.merge(items.echo(todo, TODO), { todo_status = "deleted" })
  end,
}

return {
  tools = { create_todo, complete_todo, list_todos, delete_todo },
  collections = {
    todos = { id_key = TODO.id_key, fields = { CONTENT, STATUS, PRIORITY, DUE_DATE }, defaults = DEFAULTS },
  },
}
