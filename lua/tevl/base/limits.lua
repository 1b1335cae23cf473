-- Limits on input, far above real use: past one, tevl refuses quickly and in bounded memory.
local MB = 1024 * 1024

return {
  file_bytes = 32 * MB, -- a case file, tevl.yaml, .env or a prompt
  line_bytes = 256 * MB, -- one JSONL record, which repeats each final reply up to five times
  process_line_bytes = 64 * MB, -- one line from a child process
  converted_bytes = 256 * MB, -- a JSONL file that is not in UTF-8, which is converted whole
  audit_page_bytes = 8 * MB, -- of an audit's records, past which it writes no page
  yaml_values = 2000000, -- with aliases expanded
  reply_bytes = 16 * MB, -- a whole reply, or one streamed event
  stream_bytes = 128 * MB,
  read_reply_bytes = 64 * 1024, -- a reply that the offline reader reads; a longer one is `unsure`
  agent_message_bytes = 1 * MB, -- one answer of an agent's, or the body of one request
  agent_output_bytes = 32 * MB, -- all that an agent prints and posts in an episode
  agent_connections = 256, -- open at once to one episode's server
  runs = 100000, -- of one suite in one command, over all its models and temperatures
  episodes = 10000000, -- likewise
  retry_wait_seconds = 300, -- the longest Retry-After that is waited out
  overload_seconds = 300, -- how long an endpoint that has worked may be overloaded before retries count
  quiet_seconds = 10, -- before a request that has no answer yet is mentioned
  busy_seconds = 3, -- CPU time that users' Lua code may use in an episode without waiting for anything
}
