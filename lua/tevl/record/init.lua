-- Stored records: finding results files, streaming them, and reading fields that may be missing.
-- A format that tevl did not write is read by a file in importers/.
return {
  batch = require "tevl.record.batch",
  original = require "tevl.record.importers.original",
  recent = require "tevl.record.recent",
  source = require "tevl.record.source",
  stored = require "tevl.record.stored",
}
