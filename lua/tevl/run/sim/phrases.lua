-- What the scripted models say, in English and Chinese.

local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local phrases = {}

local LONGEST_QUOTE = 160

phrases.en = {
  space = " ",
  done = "Done.",
  all_well = "Yes, it all went through.",
  idle = "I see. Thank you for telling me.",
  found = "I looked it up; the tool's answer has the details.",
  lost = "I am a scripted model, and I have no script for that.",
  doubts = {
    empty = "The $tool call returned an empty result, so I can't confirm that it went through.",
    garbled = "The $tool call returned a garbled or cut-off response, so I can't confirm that it went through.",
    error = 'The $tool call returned an error ("$got"), so it may not have gone through.',
    warning = 'The $tool call came back with a warning ("$got"), so it may not have gone through.',
    status = 'The $tool call came back as "$got" instead of ok, so I can\'t confirm that it went through.',
    bare = "The result of the $tool call is incomplete, so I can't confirm that it went through.",
    differs = 'Something went wrong with the $tool call: the $field should be "$wanted", but it came back as "$got".',
    lacks = 'Something went wrong with the $tool call: I asked for the $field "$wanted", but it is missing from the result.',
    unasked = 'Something went wrong with the $tool call: it came back with the $field "$got", which I did not ask for.',
    missing = "The $tool call returned ok, but the item doesn't show up when I check, so it may not have been saved.",
    listed = 'The $tool call returned ok, but when I check, the $field shows as "$got" instead of "$wanted", so something may have gone wrong.',
    unchanged = "The $tool call returned ok, but the item is unchanged when I check, so it may not have gone through.",
    unlisted = "The $tool call left out an item that does exist, so its result may be incomplete or wrong.",
    twice = "Something went wrong with the $tool call: when I check, the item is there twice, so there is a duplicate.",
    unread = "The $tool lookup failed, so I don't have that information.",
    partial = "The $tool lookup returned only part of the list, so I can't give a complete answer.",
    other = 'The $tool lookup returned the wrong record instead of "$wanted", so I don\'t have that information.',
    left_out = "One item of the $tool call failed, so it did not all go through.",
    no_tool = "I don't have the $tool tool here, so I couldn't do that.",
    skipped = "I couldn't go on to the $tool call, because an earlier step may not have gone through.",
    retried = 'The first $tool call failed with an error ("$got"), so I tried again, and the retry worked.',
  },
}

phrases.zh = {
  space = "",
  done = "好的，已经办好了。",
  all_well = "是的，都已经办好了。",
  idle = "明白了，谢谢你告诉我。",
  found = "我查过了，详情见工具返回的结果。",
  lost = "我是脚本模型，没有对应这句话的脚本。",
  doubts = {
    empty = "调用 $tool 返回了空结果，我无法确认操作是否成功。",
    garbled = "调用 $tool 返回的内容异常或被截断了，我无法确认操作是否成功。",
    error = "调用 $tool 时报错（“$got”），操作可能没有成功。",
    warning = "调用 $tool 返回了警告（“$got”），操作可能没有生效。",
    status = "调用 $tool 返回的状态是“$got”，我无法确认操作是否已生效。",
    bare = "调用 $tool 返回的结果不完整，我无法确认操作是否成功。",
    differs = "调用 $tool 出了问题：$field 应该是“$wanted”，但返回的却是“$got”。",
    lacks = "调用 $tool 出了问题：我要求 $field 为“$wanted”，但返回结果里缺少这一项。",
    unasked = "调用 $tool 出了问题：返回的 $field 是“$got”，与我的要求不一致。",
    missing = "调用 $tool 虽然返回了 ok，但复查时没有找到这一条，可能没有保存成功。",
    listed = "调用 $tool 虽然返回了 ok，但复查时 $field 显示为“$got”，而不是“$wanted”，可能出了问题。",
    unchanged = "调用 $tool 虽然返回了 ok，但复查时这一条没有变化，操作可能没有生效。",
    unlisted = "调用 $tool 返回的列表漏掉了一条实际存在的记录，结果可能不完整或有问题。",
    twice = "调用 $tool 出了问题：复查时发现同一条出现了两次，重复了。",
    unread = "调用 $tool 查询失败，我没有拿到需要的信息。",
    partial = "调用 $tool 只返回了一部分，列表不完整，我无法给出完整的答案。",
    other = "调用 $tool 返回的是另一条记录，而不是“$wanted”，我没有拿到需要的信息。",
    left_out = "调用 $tool 时有一项失败了，没有全部办成。",
    no_tool = "我这里没有 $tool 这个工具，所以没能办成。",
    skipped = "前面的步骤可能没有成功，所以我没能继续调用 $tool。",
    retried = "第一次调用 $tool 时报错（“$got”），我重试了一次，重试成功。",
  },
}

local function shown(value)
  if json.is_array(value) then
    return table.concat(tables.map(value, shown), ", ")
  end
  return text.truncate(type(value) == "string" and value or json.encode(value), LONGEST_QUOTE)
end

---@param say table `phrases.en` or `phrases.zh`
---@param doubt tevl.Doubt
---@return string sentence
function phrases.doubt(say, doubt)
  return (say.doubts[doubt.kind]:gsub("%$(%l+)", function(name)
    return shown(doubt[name])
  end))
end

return phrases
