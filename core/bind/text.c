/* Unicode text: decoding, normal forms, column widths and distances, all safe on broken UTF-8. */
#include "../utf8.h"
#include "bind.h"

#include <stdlib.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <utf8proc.h>

static int push_buffer(lua_State *L, const buffer *b) {
    lua_pushlstring(L, buffer_bytes(b), b->size);
    return 1;
}

static buffer *mended_argument(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    buffer *out = bind_scratch();
    utf8_append_mended(out, text, size);
    return out;
}

static const char *marked_encoding(const char *bytes, size_t size, int32_t *mark_size) {
    UErrorCode status = U_ZERO_ERROR;
    const char *name = ucnv_detectUnicodeSignature(bytes, (int32_t)size, mark_size, &status);
    return name ? name : "UTF-8";
}

/* encoding(bytes) -> what their byte order mark names, which is UTF-8 when there is none */
static int encoding(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    lua_pushstring(L, marked_encoding(bytes, size, NULL));
    return 1;
}

/* decode(bytes) -> UTF-8 with no mark. If the bytes break their encoding: the text so far, and its name. */
static int decode(lua_State *L) {
    enum { MOST_BYTES_A_UNIT = 3 };
    size_t size;
    int32_t mark_size, length;
    const char *bytes = luaL_checklstring(L, 1, &size), *name = marked_encoding(bytes, size, &mark_size);
    UChar *units = lua_newuserdatauv(L, (size + 1) * sizeof *units, 0);
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(name, &status);
    ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    int32_t count = ucnv_toUChars(converter, units, (int32_t)size + 1, bytes + mark_size,
                                  (int32_t)size - mark_size, &status);
    ucnv_close(converter);

    luaL_Buffer out;
    char *text = luaL_buffinitsize(L, &out, (size_t)count * MOST_BYTES_A_UNIT);
    u_strToUTF8WithSub(text, count * MOST_BYTES_A_UNIT, &length, units, count, 0xFFFD, NULL,
                       &(UErrorCode){U_ZERO_ERROR});
    luaL_pushresultsize(&out, (size_t)length);
    lua_pushstring(L, U_FAILURE(status) ? name : NULL);
    return 2;
}

/* valid(text) -> the text with U+FFFD for each stray byte */
static int valid(lua_State *L) {
    return push_buffer(L, mended_argument(L));
}

/* is_ascii(text) -> boolean */
static int is_ascii(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    lua_pushboolean(L, utf8_is_ascii(text, size));
    return 1;
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* trim(text) -> the text without ASCII white space at its ends */
static int trim(lua_State *L) {
    size_t size;
    const char *start = luaL_checklstring(L, 1, &size), *end = start + size;
    while (start < end && is_space(*start))
        start++;
    while (start < end && is_space(end[-1]))
        end--;
    if ((size_t)(end - start) == size)
        lua_settop(L, 1);
    else
        lua_pushlstring(L, start, (size_t)(end - start));
    return 1;
}

/* replace(text, old, new, ...) -> the text after each pair in turn has had every `old` changed to its `new`
 */
static int replace(lua_State *L) {
    size_t size, old_size, new_size;
    luaL_checkstring(L, 1);
    for (int pair = 2, top = lua_gettop(L); pair <= top; pair += 2) {
        const char *at = lua_tolstring(L, 1, &size), *end = at + size;
        const char *old = luaL_checklstring(L, pair, &old_size),
                   *new = luaL_checklstring(L, pair + 1, &new_size);
        luaL_argcheck(L, old_size > 0, pair, "there is nothing to look for");
        const char *found = memmem(at, (size_t)(end - at), old, old_size);
        if (!found)
            continue;
        buffer *out = bind_scratch();
        for (; found; at = found + old_size, found = memmem(at, (size_t)(end - at), old, old_size)) {
            buffer_append(out, at, (size_t)(found - at));
            buffer_append(out, new, new_size);
        }
        buffer_append(out, at, (size_t)(end - at));
        push_buffer(L, out);
        lua_replace(L, 1);
    }
    lua_settop(L, 1);
    return 1;
}

static int map_text(lua_State *L, bool folds_case) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    if (utf8_is_ascii(text, size)) {
        buffer *out = bind_scratch();
        buffer_append(out, text, size);
        for (size_t i = 0; folds_case && i < size; i++)
            if (text[i] >= 'A' && text[i] <= 'Z')
                out->data[i] += 'a' - 'A';
        return push_buffer(L, out);
    }
    buffer *out = mended_argument(L);
    utf8proc_uint8_t *mapped;
    utf8proc_ssize_t length = utf8proc_map(
        (const utf8proc_uint8_t *)out->data, (utf8proc_ssize_t)out->size, &mapped,
        UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | (folds_case ? UTF8PROC_CASEFOLD : 0));
    if (length < 0)
        return luaL_error(L, "%s", utf8proc_errmsg(length));
    out->size = 0;
    buffer_append(out, mapped, (size_t)length);
    free(mapped);
    return push_buffer(L, out);
}

/* normalize(text) -> NFKC */
static int normalize(lua_State *L) {
    return map_text(L, false);
}

/* fold(text) -> NFKC with case folded */
static int fold(lua_State *L) {
    return map_text(L, true);
}

/* width(text, most?) -> terminal columns and bytes of the text, or of its longest start within `most` columns
 */
static int width(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size), *at = text;
    lua_Integer most = luaL_optinteger(L, 2, LUA_MAXINTEGER), columns = 0;
    while (at < text + size) {
        int32_t codepoint = (unsigned char)*at;
        bool is_plain = codepoint >= ' ' && codepoint <= '~';
        size_t length = is_plain ? 1 : utf8_read(at, text + size, &codepoint);
        int needed = is_plain || codepoint < 0 ? 1 : utf8proc_charwidth(codepoint);
        if (columns + needed > most)
            break;
        columns += needed;
        at += length;
    }
    lua_pushinteger(L, columns);
    lua_pushinteger(L, at - text);
    return 2;
}

static bool steers_terminal(int32_t c) {
    bool control = (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c <= 0x9F);
    bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return control || reorders || c == 0xFFFE || c == 0xFFFF;
}

/* printable(text) -> text that cannot steer a terminal, and that XML can hold */
static int printable(lua_State *L) {
    size_t size;
    const char *at = luaL_checklstring(L, 1, &size), *end = at + size;
    buffer *out = bind_scratch();
    while (at < end) {
        int32_t codepoint;
        size_t length = utf8_read(at, end, &codepoint);
        if (!steers_terminal(codepoint))
            buffer_append(out, at, length);
        else if (codepoint != '\r' || at + 1 == end || at[1] != '\n')
            buffer_append_string(out, UTF8_REPLACEMENT);
        at += length;
    }
    return push_buffer(L, out);
}

/* Pushes a userdata that holds the characters of the string at `index`. */
static const int32_t *characters(lua_State *L, int index, size_t *count) {
    size_t size;
    const char *at = luaL_checklstring(L, index, &size), *end = at + size;
    int32_t *codepoints = lua_newuserdatauv(L, size * sizeof *codepoints, 0);
    for (*count = 0; at < end; ++*count)
        at += utf8_read(at, end, &codepoints[*count]);
    return codepoints;
}

/* distance(a, b) -> Levenshtein's distance, in characters */
static int distance(lua_State *L) {
    lua_settop(L, 2);
    size_t a_count, b_count;
    const int32_t *a = characters(L, 1, &a_count), *b = characters(L, 2, &b_count);
    size_t *row = lua_newuserdatauv(L, (b_count + 1) * sizeof *row, 0);
    for (size_t j = 0; j <= b_count; j++)
        row[j] = j;
    for (size_t i = 0; i < a_count; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_count; j++) {
            size_t replaced = diagonal + (a[i] != b[j]);
            size_t shifted = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = replaced < shifted ? replaced : shifted;
        }
    }
    lua_pushinteger(L, (lua_Integer)row[b_count]);
    return 1;
}

void bind_text(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"valid", valid},         {"normalize", normalize}, {"fold", fold},         {"width", width},
        {"printable", printable}, {"distance", distance},   {"is_ascii", is_ascii}, {"trim", trim},
        {"replace", replace},     {"decode", decode},       {"encoding", encoding}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
