/* The terminal: what it is, and line editing through libedit. */
#include "../loop.h"
#include "bind.h"

#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000 };

static EditLine *editor;
static History *past;
static const char *prompt;

/* columns(file) -> the terminal's width (0 if it has none), or nil when the file is no terminal */
static int columns(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    struct winsize size = {0};
    if (!stream->closef || !isatty(fileno(stream->f)))
        return 0;
    ioctl(fileno(stream->f), TIOCGWINSZ, &size);
    lua_pushinteger(L, size.ws_col);
    return 1;
}

static const char *current_prompt(EditLine *line_editor) {
    (void)line_editor;
    return prompt;
}

static void start_editor(void) {
    if (editor)
        return;
    /* In the C locale, libedit drops every character beyond ASCII. */
    const char *locale = setlocale(LC_CTYPE, "");
    if (!locale || strcmp(locale, "C") == 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    HistEvent event;
    past = history_init();
    history(past, &event, H_SETSIZE, HISTORY_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    editor = el_init("tevl", stdin, stdout, stderr);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_PROMPT, current_prompt);
    el_set(editor, EL_HIST, history, past);
    el_source(editor, NULL);
}

/* read_line(prompt) -> line | nil at the end of input | nil, "interrupted" */
static int read_line(lua_State *L) {
    prompt = luaL_checkstring(L, 1);
    start_editor();
    /* Ctrl-C must break the read here, not restart it. */
    struct sigaction usual, breaking;
    sigaction(SIGINT, NULL, &usual);
    breaking = usual;
    breaking.sa_flags &= ~SA_RESTART;
    sigaction(SIGINT, &breaking, NULL);
    int count;
    const char *line = el_gets(editor, &count);
    sigaction(SIGINT, &usual, NULL);
    if (!line)
        return count < 0 && loop_take_interrupt() ? bind_fail(L, "interrupted") : 0;
    size_t length = strlen(line);
    lua_pushlstring(L, line, length - (length > 0 && line[length - 1] == '\n'));
    return 1;
}

static int change_history(lua_State *L, int operation) {
    const char *argument = luaL_checkstring(L, 1);
    start_editor();
    HistEvent event;
    history(past, &event, operation, argument);
    return 0;
}

static int load_history(lua_State *L) {
    return change_history(L, H_LOAD);
}

static int save_history(lua_State *L) {
    return change_history(L, H_SAVE);
}

static int add_history(lua_State *L) {
    return change_history(L, H_ENTER);
}

void bind_terminal(lua_State *L) {
    static const luaL_Reg functions[] = {{"columns", columns},           {"read_line", read_line},
                                         {"load_history", load_history}, {"save_history", save_history},
                                         {"add_history", add_history},   {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
