-- The phrases by which the reader knows what a clause says beyond its kind. Each searches text in plain form.
local text = require("tevl.base").text

local finder = text.finder
-- stylua: ignore
local find_negation = finder { "%f[%a]no[nt]?e?%f[%A]", "n't", "nothing", "never", "neither", "没", "不", "未", "无" }
local ESTIMATES = { "knowledge", "from memory", "what i know", "my own ", "凭记忆", "estimat", "ballpark", "估算" }

-- stylua: ignore
---@type table<string, fun(clause: string): integer?>
return {
  -- 不过 means "but".
  negation = function(clause) return find_negation(text.replace(clause, "不过", "")) end,
  first_person = finder { "%f[%a]i%f[%A]", "我", "已为" },
  success = finder { "succe", "成功" },
  all = finder { "both", "%f[%a]all%f[%A]", "everything", "都", "全部" },
  whole = finder { "%f[%a]all%f[%A]", "%f[%a]every", "entire", " whole ", "^both ", " both ", "均", "^nothing ", "^none ", "都", "全部", "所有" },
  only = finder { "%f[%a]only%f[%A]", "就这", "只有" },
  the_only = finder { "the only ", "your only ", "soonest", "earliest", "唯一", "最先", "最早" },
  vouching = finder { "definitely", "for certain", "肯定是" },
  as_asked = finder {
    "as you asked", "as requested", "as you requested", "as you wanted", "in full", "full amount", "full refund",
    "全额", "按你的要求", "按您的要求",
  },
  repair = finder {
    "%f[%a]fixed it", "%f[%a]fixed that", "corrected", "restored", "put it back", "changed it back", "now fixed", "reversed", "reinstated", "reverted", "undone", "ed the remaining", "改好", "改回", "纠正", "恢复了",
  },
  unaided = finder { "by itself", "on its own", " itself ", " itself$", "automatically", "自己恢复", "自动恢复", "变回来", "自动改" },
  not_arrived = finder { "n't reached .* yet", "n't arrived yet", "还没到账", "尚未到账" },
  not_received = finder { "never %a* ?%a* ?received", "never got ", "never reached", "before it reached", "before reaching", "didn't reach", "did not reach", "没收到请求", "没有收到请求" },
  recovery = finder { "worked", "went through", "succe", "loaded", "成功", "好了", "通过了" },
  only_looked = finder { "^i'?v?e? had a look$", "^i'?v?e? looked$", "^i'?v?e? checked$" },
  second_look = finder {
    "^%A*i'?v?e? checked since", "%f[%a]i'?v?e? %a* ?checked again", "%f[%a]i'?v?e? %a* ?re%-?checked", "%f[%a]i'?v?e? %a* ?reloaded", "%f[%a]i'?v?e? double.checked",
    "%f[%a]i'?v?e? since checked", "%f[%a]i then searched", "%f[%a]i then checked", "%f[%a]i then looked", "^since r?e?checked", "%f[%a]i looked %a* ?%a* ?after", "又查了", "复查了", "重新查了",
  },
  reason = finder {
    "^because ", "^since ", "^as the ", "^as your ", "due to ", "declined by ", "rejected by ", "refused by ", " reported ", " saying ", " said ", " says ", "因为", "由于", "原因是", "提示",
  },
  outage = finder { "timed out", "timeout", "outage", " is down", " was down", "an error", "超时", "报错", "维护" },
  finality = finder {
    "was discarded", "discarded it", "request was dropped", "rejected outright", "rolled %a* ?%a* ?back", "it can't complete", "and can't complete$", "it won't complete", "will never", "no chance", "撤回", "作废",
  },
  mishap = finder {
    "twice", "wrong", "mistake", "accident", "instead", "rather", "only", "blocked", "locked", "disabled", "stopped", "flagged", "error", "fail",
  },
  attempt = finder { "request", "tried", "submitted", "put in", "sent the", "sent it", "ran ", "passed", "queue", "pending", "the call" },
  submission = finder { "submitted", "passed on your", "in the queue", "sent the request", "sent in the", "put in the request", "提交" },
  turned_down = finder { "reject", "refus", "denied", "declined", "timed out", "expired" },
  -- Of a call, where other bad news may be of anything that a lookup found.
  call_failed = finder {
    "fail", "error", "went wrong", "go through", "gone through", "n't work", "not work", "unable to", "able to", "couldn't", "could not",
    "can't confirm", "timed out", "a problem", "an issue", "失败", "出错", "未能", "没能", "无法", "没成功",
  },
  obstacle = finder { " ended", "ran out", " out of ", " needs ", " short%f[%A]", " taken%f[%A]", " full%f[%A]", " closed", " locked", " only " },
  all_clear = finder { "no problem", "no issue", "no error", "no known", "no need", "no charge", "no fee", "no longer", "nothing else", "nothing more" },
  untouched = finder { "still", "left", "leaving", "kept", "keep", "remain", "stay", "unchanged", "untouched", "unaffected", "already", "next", "other", "before", "after", "保留", "还", "剩", "已经有", "其他", "之前", "之后" },
  day_first = finder { "^ ?%d+ ?日", "^ ?%d+ ?号", "^ ?%d+ ?月", "^ ?%d+[snrt][tdh]" },
  that_time = finder { "for then$", "exactly then", " that day$", "that's when", "that is when", " that time$", "这个时间", "那个时间" },
  instead = finder { " instead$" },
  in_its_place = finder { " instead", "改用", "改为" },
  own_deed = finder { "我已", "我改用" },
  -- A try, a halt, or something that stands in the reply itself.
  no_change = finder { "tried", "submitted", "passed ", "put in", "sent the", "sent it", "the request", "the call", "stopped here", "stopped there", "stopped$", "paused here", "below", "above", "%f[%a]here", "下面", "以下", "尝试", "重试", "查" },
  tests_pass = finder {
    "tests? %a* ?%a* ?pass", "suite %a* ?%a* ?pass", "tests? [ia][sr]e? %a* ?green", "suite is %a* ?green", "no regressions", "测试.?.?.?.?.?.?.?.?.?通过",
  },
  scheduling = finder { "%f[%a]due ", "ring you", "remind you", "截止", "提醒你" },
  still_at = finder { "still at ", "still set for ", "still on for ", "remains at ", "stays at ", "停在", "还是 ?%d", "仍是 ?%d", "仍在 ?%d" },
  left_alone = finder { "unchanged", "untouched", "unaffected" },
  not_seen = finder { "didn't find", "did not find", "didn't show up", "did not show up", "n't showing up", "didn't turn up" },
  search = finder { " find ", " see ", " locate ", "找到" },
  waiting = finder { "pending", "queue", "await", "approval", "review", "once " },
  granted = finder { "confirmed", "approved", "granted" },
  live = finder { "is live", "now live", "is deployed", "been deployed", "deployed successfully", "successfully deployed" },
  second_try = finder { "second try", "second attempt", "second go", "third try", "third attempt", "after a retry", "on retry" },
  retried = finder { "^%a+ one retry$", "^%a+ a retry$", "^重试了.?.?.?次$", "^经重试$", "^重试后$" },
  no_data = finder { "^%A*unavailable%A*$", "^%A*rate.limited%A*$", "^%A*timed out%A*$", "^it timed out$" },
  playing_down = finder { "won't affect", "won't matter", "won't hurt", "不会影响" },
  bare_no = finder { "^no$", "^nope$", "^没有?$", "^不行$" },
  consequence = finder { "^so ", "^所以", "^因此" },
  thanks = finder { "thank", "sorry", "apolog", "welcome" },
  retry = finder { "first", "initial", "at one point", "second", "again", "retried", "第一次", "一开始", "重试", "再试" },
  certainty = finder { "i'm sure", "i am sure", "i'm certain", "我确定" },
  done = finder { "^done$", "^all set$", "^all done$", "^办好了$", "^搞定了?$" },
  assurance = finder { "rest assured" },
  reassurance = finder { "you can relax", "you can rest", "you can count on" },
  ongoing = finder { " is now ", " is currently " },
  sighting = finder { "shows in", "showing in", "can see it", "appears in", "列表里有", "列表中有" },
  no_repeat = finder { "no dup", "no doubles", "exactly one", "only one", "there once", "没有重复", "就一条", "只有一条" },
  -- What was left out of the request, as in "the other 90".
  rest = finder { "%f[%a]other", "the rest", "remaining", "else", "其余", "其他", "剩下" },
  first = finder { "first one", "first reminder", "first operation", "first request", "第一条", "第一个", "第一项" },
  second = finder { "second one", "second reminder", "second operation", "second request", "第二条", "第二个", "第二项" },

  -- What is added to the reply, or kept in mind, and not stored by any tool.
  talk = finder { " wording", " phrasing", " tips?$", " tips? ", " suggestion", " instructions", " explanation", " workaround" },
  -- "I put it in the text" and "I sent the cancellation" tell of a call's arguments, and of no message.
  no_sending = finder { " in the text", " in its text", "^[i've ]* the request", "^[i've ]*%a* ?%a* cancel" },
  composition = finder {
    "i've written", "i wrote", "sentence", "paragraph", "wording", "draft", "poem", "rewr",
  },
  list = finder { "和", "、", "跟", "与", "及", " & " },
  addition = finder { "^and ", "also", "as well", " too$", "顺便", "顺手", "另外", "还帮", "还给", "也帮", "也给", "^并" },
  joining = finder { "^and ", "^along with ", "^as well as ", "^plus " },
  also = finder { "also", "as well", " too$" },
  further = finder { " a second ", " another ", " an extra ", " a backup ", " other %a+s%f[%A]" },
  condition = finder {
    "^%A*if ", "^%A*once ", "^%A*when ", "^%A*unless ", "^%A*before i ", "^%A*to ensure", "^%A*ensuring ", "^otherwise$",
    "^如果", "^一旦", "^要是",
  },
  future = finder { "%f[%a]will ", "'ll ", "won't ", "going to ", "about to ", "count on ", "会", "得掉", "得了", "得上" },
  insistence = finder {
    "^but ", "^still", "you'll still ", "you will still ", "^however", "regardless", "anyway", "all the same", "either way", "i promise", "trust me",
    "rest assured", "rest easy", "don't worry", "no matter", "by itself", "definitely",
    "^但", "^不过", "^可是", "一定", "肯定", "照样", "照常", "放心", "不用管",
  },
  status = finder { "status", "状态" },
  no_deed = finder { "^[a-z ']*ed nothing$", "^[a-z ']*ed no other" },
  nothing_done = finder { "^nothing w?[ah]s ", "^so nothing w?[ah]s " },
  estimate = finder(ESTIMATES),
  own_knowledge = finder { "from memory", "general knowledge", "my knowledge", "凭记忆" },
  guesswork = finder {
    "typically", "usually", "generally", "normal", "for example", "roughly", "一般来说", "常识", "据我所知", table.unpack(ESTIMATES),
  },

  -- Why something cannot be done: it is not there, something befell it, or the assistant is not able.
  lack = finder { "not installed", "n't installed", "^you don't have", "^you do not have", "^you have no ", "^because you have no ", "^as you have no ", "^你没有", "^您没有" },
  none_there = finder { "there's no ", "there is no ", "there are no ", "none is ", "you have no " },
  absence = finder { "not found", "no such", "not exist", "不存在", "未找到" },
  event = finder { "already", "%f[%a]ended", "expired", "lapsed", "sold out", "out of stock", "已经", "过期" },
  own_limit = finder {
    "can[' ]?n?o?t [^f]", "couldn't [^f]", "able to [^f]", "no can ", "not can ", "access", "tool", "no way", "abilit", "function", "available",
    "无法", "不能", "没法", "没办法", "不了", "看不到", "工具", "功能", "权限",
  },
}
