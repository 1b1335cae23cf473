/* URLs, as libcurl reads and escapes them. */
#include "bind.h"

#include <curl/curl.h>

/* parse(text) -> its scheme, user, password, host, port, path and query | nil, cause */
static int parse(lua_State *L) {
    static const struct {
        const char *name;
        CURLUPart part;
    } parts[] = {{"scheme", CURLUPART_SCHEME}, {"user", CURLUPART_USER}, {"password", CURLUPART_PASSWORD},
                 {"host", CURLUPART_HOST},     {"port", CURLUPART_PORT}, {"path", CURLUPART_PATH},
                 {"query", CURLUPART_QUERY}};
    const char *text = luaL_checkstring(L, 1);
    lua_newtable(L);
    CURLU *url = curl_url();
    CURLUcode code = curl_url_set(url, CURLUPART_URL, text, 0);
    for (size_t i = 0; code == CURLUE_OK && i < sizeof parts / sizeof *parts; i++) {
        char *value;
        if (curl_url_get(url, parts[i].part, &value, 0) == CURLUE_OK) {
            bind_set_string(L, parts[i].name, value);
            curl_free(value);
        }
    }
    curl_url_cleanup(url);
    return code == CURLUE_OK ? 1 : bind_fail(L, curl_url_strerror(code));
}

/* escape(text) -> the text with percent escapes */
static int escape(lua_State *L) {
    char *escaped = curl_easy_escape(NULL, luaL_checkstring(L, 1), 0);
    lua_pushstring(L, escaped);
    curl_free(escaped);
    return 1;
}

void bind_url(lua_State *L) {
    static const luaL_Reg functions[] = {{"parse", parse}, {"escape", escape}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
