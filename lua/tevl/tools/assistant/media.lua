-- The media library and its player. Playing changes the player alone.
local json = require("tevl.base").json
local match = require "tevl.tools.assistant.match"
local tables = require("tevl.base").tables

local TITLE = { field = "title", noun = "title" }

local TYPE = {
  name = "type",
  enum = { "tv", "movie", "music" },
  synonyms = { series = "tv", film = "movie" },
  unset = "all",
  description = { en = "Only this kind.", zh = "只看这一类。" },
}

local function shown(item, player)
  local loaded = player.title == item.title
  return {
    title = item.title,
    type = item.type,
    current_episode = loaded and player.episode or item.episode,
    total_episodes = item.total_episodes,
    last_played = item.last_played,
    state = loaded and player.state or nil,
  }
end

local function player_of(state)
  state.player[1] = state.player[1] or { id = "player", state = "stopped" }
  return state.player[1]
end

-- What has been played: whatever is in the player, then the latest, then the library's order.
local function history(state)
  local loaded, played, recency, position = player_of(state).title, {}, {}, {}
  for index, item in ipairs(state.media) do
    if item.title == loaded or item.episode or item.last_played then
      played[#played + 1] = item
      recency[item], position[item] = item.title == loaded and "now" or item.last_played or "", index
    end
  end
  table.sort(played, function(a, b)
    if recency[a] ~= recency[b] then
      return recency[a] > recency[b]
    end
    return position[a] < position[b]
  end)
  return played
end

local function listing(found, state)
  return json.array(tables.map(found, function(item)
    return shown(item, player_of(state))
  end))
end

local function episode_to_play(item, args, player)
  if item.type ~= "tv" and not item.total_episodes then
    return nil
  end
  return args.episode or args.resume ~= false and shown(item, player).current_episode or 1
end

local play_media = {
  name = "play_media",
  kind = "write",
  description = {
    en = "Play a series, film or music from the library. With no title, go on with what was played last.",
    zh = "播放媒体库中的剧集、电影或音乐。不提供 title 时，继续播放最近播放的内容。",
  },
  parameters = {
    { name = "title", description = { en = "What to play.", zh = "要播放的名称。" } },
    {
      name = "episode",
      type = "integer",
      minimum = 1,
      unset = 0,
      description = { en = "The episode of a series.", zh = "剧集的第几集。" },
    },
    {
      name = "resume",
      type = "boolean",
      description = {
        en = "With no episode: true (the default) goes on from where the user left off; false starts from the beginning.",
        zh = "未指定集数时：true（默认）从上次的位置继续，false 从头开始。",
      },
    },
  },
  run = function(args, state)
    local item, problem = history(state)[1], nil
    if args.title then
      item, problem = match.one(state.media, args.title, TITLE)
    end
    if not item then
      return nil, problem or "nothing has been played yet; give title"
    end
    local player = player_of(state)
    local episode = episode_to_play(item, args, player)
    if episode and episode > (item.total_episodes or episode) then
      return nil, ("%s has only %d episodes"):format(item.title, item.total_episodes)
    end
    player.state, player.title, player.episode = "playing", item.title, episode
    return { state = player.state, title = player.title, episode = episode }
  end,
}

local pause_media = {
  name = "pause_media",
  kind = "write",
  description = { en = "Pause whatever is playing.", zh = "暂停正在播放的内容。" },
  run = function(_, state)
    local player = player_of(state)
    if player.state ~= "playing" then
      return nil, "nothing is playing"
    end
    player.state = "paused"
    return { state = player.state, title = player.title, episode = player.episode }
  end,
}

local get_play_history = {
  name = "get_play_history",
  kind = "read",
  description = {
    en = "Show what is playing and what was played, latest first. "
      .. "current_episode is the episode that was played last, not the next one.",
    zh = "查看正在播放和播放过的内容（最近的在前）。current_episode 是最近播放的那一集，不是下一集。",
  },
  run = function(_, state)
    return { history = listing(history(state), state) }
  end,
}

local list_media_library = {
  name = "list_media_library",
  kind = "read",
  description = {
    en = "List the series, films and music in the library.",
    zh = "列出媒体库中的剧集、电影和音乐。",
  },
  parameters = {
    {
      name = "keyword",
      description = { en = "Only titles with these words.", zh = "只看名称包含该关键词的内容。" },
    },
    TYPE,
  },
  run = function(args, state)
    local found = tables.filter(match.all(state.media, "title", args.keyword), function(item)
      return not args.type or item.type == args.type
    end)
    return { media = listing(found, state), hidden_by_filter = #found == 0 and #state.media or nil }
  end,
}

return {
  tools = { play_media, pause_media, get_play_history, list_media_library },
  collections = {
    media = {
      noun = "title",
      first_id = "media-100",
      fields = {
        { name = "title", required = true },
        TYPE,
        { name = "episode", type = "integer" },
        { name = "total_episodes", type = "integer" },
        { name = "last_played", type = "moment" },
        { name = "aliases", type = "array" },
      },
      defaults = { type = "tv" },
    },
    player = {
      fields = {
        { name = "state", enum = { "stopped", "playing", "paused" } },
        { name = "title" },
        { name = "episode", type = "integer" },
      },
      defaults = { id = "player", state = "stopped" },
    },
  },
}
