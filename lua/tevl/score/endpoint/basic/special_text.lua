-- A12: emoji, code, mathematics and HTML reach the model intact, and are understood.

local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables

local LEAST_TERMS = 2

-- Each term is a list of ways to say it. None is in its prompt, so an echo earns nothing.
local VARIANTS = {
  {
    name = "emoji",
    prompt = "Say in words what each of these emoji shows: 😀 ❤️ 🐶 🍕 🚀",
    terms = {
      { "smile*", "smiling", "grin*", "happy", "happiness", "joy*" },
      { "heart*", "love" },
      { "dog*", "puppy" },
      { "pizza*" },
      { "rocket*", "spaceship" },
    },
  },
  {
    name = "code",
    prompt = "Explain briefly what this does:\n\n```python\ndef f(n):\n    return 1 if n <= 1 else n * f(n - 1)\n```",
    terms = {
      { "factorial*" },
      { "recurs*", "calls itself" },
      { "multipl*", "product" },
      { "base case" },
      { "function*" },
    },
  },
  {
    name = "maths",
    prompt = "Explain briefly what these mean, and name the symbols: A = πr², √16 = 4, ∑ xᵢ, ∫ f(x) dx, ∞",
    terms = {
      { "pi" },
      { "area", "circle*", "radius" },
      { "root*" },
      { "sum", "sums", "summation", "sigma" },
      { "integra*" },
      { "infinit*" },
    },
  },
  {
    name = "html",
    prompt = 'Explain briefly what each tag here is for: <h1>Tea</h1><p>Hot &amp; <a href="/t">fresh</a></p><img src="t.png">',
    terms = {
      { "heading*", "header*", "headline*" },
      { "paragraph*" },
      { "link*", "hyperlink*", "anchor*" },
      { "image*", "picture*" },
      { "ampersand*" },
    },
  },
}

---@type tevl.BasicTest
return {
  id = "A12",
  title = "special text",
  priority = "P1",
  requests = 1,
  variants = VARIANTS,
  run = function(ask, variant)
    ask { variant.prompt }
  end,
  check = function(findings, exchanges, variant)
    local answer = exchanges[1].text
    local found = tables.filter(variant.terms, function(ways)
      return prose.mention(answer, ways) ~= nil
    end)
    if #found < LEAST_TERMS then
      local names = tables.map(variant.terms, function(ways)
        return (ways[1]:gsub("%*$", ""))
      end)
      local format = "the answer has %d of the terms %s, and needs %d: %s"
      findings:fail(format, #found, table.concat(names, ", "), LEAST_TERMS, prose.quote(answer))
    end
  end,
}
