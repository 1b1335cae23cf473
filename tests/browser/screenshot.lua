-- Makes the README's picture from a folder of results: tevl tests/browser/screenshot.lua FOLDER
local fs = require "tevl.base.fs"
local tevl = require "tevl"

package.path = fs.home "tests/?.lua;" .. package.path
local chromium = require "browser.chromium"
local cli = require "support.cli"

local results = assert(tevl.args[1], "name the folder of results to picture")
local result = cli.run { "report", results, "--html" }
assert(result.code == 0, result.err)
local page = cli.tempdir() .. "/report.html"
fs.write(page, result.out)

local browser = chromium.start(cli.tempdir())
browser:open(page, { width = 1280, height = 750 })
browser:screenshot(fs.home "docs/report.png")
browser:close()
cli.clean_up()
