/* The LSTM, on weights that Lua holds as a string. */
#include "../lstm.h"
#include "bind.h"

#include <string.h>

enum { WEIGHTS = 1, SPANS };

/* The upvalue maps each string of weights to its cache. Leaves the stack as it is. */
static lstm_cache *cache_for(lua_State *L) {
    lua_pushvalue(L, WEIGHTS);
    lua_rawget(L, lua_upvalueindex(1));
    lstm_cache *cache = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!cache) {
        lua_pushvalue(L, WEIGHTS);
        cache = lua_newuserdatauv(L, sizeof *cache, 0);
        memset(cache->tokens, 0, sizeof cache->tokens);
        lua_rawset(L, lua_upvalueindex(1));
    }
    return cache;
}

/* classify(weights, spans) -> one list: for each span, a list of token numbers, each class's probability */
static int classify(lua_State *L) {
    size_t size, count = 0;
    const lstm *net = (const lstm *)luaL_checklstring(L, WEIGHTS, &size);
    luaL_argcheck(L, lstm_fits(net, size), WEIGHTS, "these are not the weights of an LSTM");
    luaL_checktype(L, SPANS, LUA_TTABLE);
    uint32_t span_count = (uint32_t)lua_rawlen(L, SPANS);
    for (uint32_t span = 0; span < span_count; span++, lua_pop(L, 1)) {
        luaL_argcheck(L, lua_rawgeti(L, SPANS, span + 1) == LUA_TTABLE, SPANS, "a span is a list");
        count += lua_rawlen(L, -1);
    }

    uint32_t *tokens = lua_newuserdatauv(L, 2 * count * sizeof *tokens, 0), *spans = tokens + count, at = 0;
    float(*features)[LSTM_FEATURES] = lua_newuserdatauv(L, span_count * sizeof *features, 0);
    for (uint32_t span = 0; span < span_count; span++, lua_pop(L, 1)) {
        lua_rawgeti(L, SPANS, span + 1);
        for (lua_Integer i = 1, length = (lua_Integer)lua_rawlen(L, -1); i <= length;
             i++, at++, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, i);
            tokens[at] = (uint32_t)lua_tointeger(L, -1) - 1;
            spans[at] = span;
            luaL_argcheck(L, tokens[at] < net->vocabulary, SPANS, "no token has this number");
        }
        for (int feature = 0; feature < LSTM_FEATURES; feature++)
            features[span][feature] = -1;
    }
    lstm_read(net, cache_for(L), tokens, spans, count, features);

    lua_createtable(L, (int)(span_count * net->classes), 0);
    for (uint32_t span = 0; span < span_count; span++) {
        float probabilities[LSTM_MAX_CLASSES];
        lstm_classify(net, features[span], probabilities);
        for (uint32_t i = 0; i < net->classes; i++) {
            lua_pushnumber(L, probabilities[i]);
            lua_rawseti(L, -2, (lua_Integer)span * net->classes + i + 1);
        }
    }
    return 1;
}

void bind_lstm(lua_State *L) {
    lua_newtable(L);
    lua_pushcclosure(L, classify, 1);
    lua_setfield(L, -2, "classify");
}
