local cli = require "support.cli"
local domain = require "tevl.tools.domain"
local failure = require("support.faults").failure
local json = require "tevl.base.json"
local names = require "tevl.tools.names"
local scaffold = require "tevl.tools.scaffold"

local function import(source)
  local dir = cli.tempdir()
  local file = scaffold.files("d", { tools = cli.write(dir .. "/tools.json", source) })[1]
  return domain.load { domain = cli.write(dir .. "/" .. file.path, file.text) }
end

local function sent(source)
  return json.encode(import(source):schemas()[1]["function"])
end

local SCHEMA = '{"type":"object","properties":{"to":{"type":"number","description":"Where"}},"required":["to"]}'

describe("a file of tools", function()
  for format, source in pairs {
    Gemini = '{"tools":[{"functionDeclarations":[{"name":"go","parameters":'
      .. SCHEMA:gsub("number", "NUMBER")
      .. "}]}]}",
    ["Gemini with JSON schema"] = '{"function_declarations":[{"name":"go","parametersJsonSchema":' .. SCHEMA .. "}]}",
    Bedrock = '{"toolConfig":{"tools":[{"toolSpec":{"name":"go","inputSchema":{"json":' .. SCHEMA .. "}}}]}}",
    BFCL = (
      '{"id":1,"function":[{"name":"go","parameters":'
      .. SCHEMA:gsub("object", "dict"):gsub("number", "float")
      .. "}]}\n"
    ):rep(2),
    ["a list of arguments"] = '{"name":"go","arguments":[{"name":"to","type":"float","desc":"Where","required":true}]}',
    MCP = '{"result":{"tools":[{"name":"go","title":"Go","outputSchema":{},"inputSchema":' .. SCHEMA .. "}]}}",
  } do
    it("keeps its parameters: " .. format, function()
      local shown = json.decode(sent(source))
      assert.same({ name = "go", parameters = json.decode(SCHEMA) }, shown)
    end)
  end

  it("reaches the model as it was given", function()
    local tool = '{"name":"go","description":"a: b\\n#","parameters":{"properties":{"type":{"default":{"type":"dict","en":[]},'
      .. '"enum":["no","007",null,1.5]},"<<":{}},"type":"object","required":[]},"strict":true}'
    assert.equal(tool, sent('[{"type":"function","function":' .. tool .. "}]"))
  end)

  for source, cause in pairs {
    ['{"name":"go","params":{}}'] = "tool 'go': tevl would not send 'params' to a model",
    ['{"function":{"name":"go"},"required":["a"]}'] = "tevl would not send 'required'",
    ['{"name":"go","parameters":{},"arguments":[]}'] = "it has both 'parameters' and 'arguments'",
    ['{"name":"go","parameters":{"to":{"type":"string"}}}'] = "'parameters' must be a JSON schema of type \"object\"",
    ['{"name":"go","parameters":"to"}'] = "'parameters' must be a JSON schema",
    ['{"name":"go","parameters":{"properties":{"to":{"type":"Map"}}}}'] = 'JSON schema has no type "Map"',
    ['{"name":"bash","type":"bash_20250124"}'] = "its type is 'bash_20250124'",
    ['{"name":"go"}\n{"name":"go","description":"Go."}'] = "two different tools are named 'go'",
    ['{"name":"go"}\n\n{"name":'] = "tools.json:3: this is not JSON",
    ['{"openapi":"3.1.0","paths":{}}'] = "is an OpenAPI document",
  } do
    it("is refused: " .. cause, function()
      assert.matches(cause, failure(import, source), 1, true)
    end)
  end

  it("says what kind a tool is, or else its first verb does", function()
    assert.equal("write", import('{"name":"get_seat","annotations":{"readOnlyHint":false}}').tool("get_seat").kind)
    for name in
      ("get_opt_in_text listOpenTickets crm_search think order_status get_post get_terms_and_fees"):gmatch "%S+"
    do
      assert.equal("read", names.kind(name), name)
    end
    for name in ("flag mark_as_read pay_balance check_in get_or_create_user report_abuse set_status"):gmatch "%S+" do
      assert.equal("write", names.kind(name), name)
    end
    assert.same({ "read", "read" }, { names.kind "refund_status", names.kind "mcp__cloud-run__list_services" })
    assert.same({ "write", "write" }, { names.kind "HassListAddItem", names.kind "mcp__search__submit_sitemap" })
  end)
end)
