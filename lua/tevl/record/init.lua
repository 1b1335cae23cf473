-- Stored records: finding results files, streaming them, and reading fields that may be missing.
-- A format that tevl did not write is read by a file in importers/.
local later = require("tevl.base").later

return {
  batch = later "tevl.record.batch",
  logs = later "tevl.record.logs",
  original = later "tevl.record.importers.original",
  recent = later "tevl.record.recent",
  source = later "tevl.record.source",
  stored = later "tevl.record.stored",
  transcript = later "tevl.record.transcript",
}
