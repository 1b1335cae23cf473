-- Makes the README's picture from fresh runs of the scripted models: tevl tests/browser/screenshot.lua
local fs = require "tevl.base.fs"

package.path = fs.home "tests/?.lua;" .. package.path
local chromium = require "browser.chromium"
local cli = require "support.cli"

local folder = cli.tempdir()
local result = cli.run { "positive", "sweep", "--models", "sim/careful,sim/hasty", "--out", folder }
assert(result.code == 0, result.err)

local browser = chromium.start(cli.tempdir())
browser:open(folder .. "/report.html", { width = 1280, height = 955, scale = 1.25 })
browser:screenshot(fs.home "docs/report.png")
browser:close()
cli.clean_up()
