/*
 * The floor: bare libcurl, on the socket API, sending prepared bytes and dropping the replies.
 * floor URL EPISODES IN_FLIGHT BODIES, where each line of the file BODIES is one request of an episode.
 */
#include "../../core/buffer.h"
#include "../../core/loop.h"
#include "../../core/multi.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TURNS = 16 };

static char *bodies[MOST_TURNS + 1];
static long episodes_left, in_flight;

static size_t drop(char *bytes, size_t size, size_t count, void *context) {
    (void)bytes;
    (void)context;
    return size * count;
}

static void send_request(CURL *easy, char **body) {
    curl_easy_setopt(easy, CURLOPT_PRIVATE, body);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, *body);
    multi_add(easy);
}

static void on_done(CURL *easy, CURLcode code) {
    if (code != CURLE_OK) {
        fprintf(stderr, "floor: %s\n", curl_easy_strerror(code));
        exit(EXIT_FAILURE);
    }
    char *sent;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &sent);
    char **next = (char **)sent + 1;
    multi_remove(easy);
    if (*next || episodes_left-- > 0)
        send_request(easy, *next ? next : bodies);
    else if (--in_flight == 0)
        exit(EXIT_SUCCESS);
}

int main(int argc, char **argv) {
    FILE *file = argc == 5 ? fopen(argv[4], "r") : NULL;
    if (!file)
        return EXIT_FAILURE;
    for (size_t turn = 0, capacity = 0; turn < MOST_TURNS; turn++, capacity = 0) {
        if (getline(&bodies[turn], &capacity, file) < 0) {
            bodies[turn] = NULL;
            break;
        }
    }
    fclose(file);
    loop_init();
    multi_init(on_done);
    struct curl_slist *headers = curl_slist_append(NULL, "User-Agent: tevl/" TEVL_VERSION);
    headers = curl_slist_append(headers, "Accept-Encoding: identity");
    headers = curl_slist_append(headers, "content-type: application/json");
    headers = curl_slist_append(headers, "Expect:");
    episodes_left = strtol(argv[2], NULL, 10);
    for (long wanted = strtol(argv[3], NULL, 10); in_flight < wanted && episodes_left > 0; in_flight++) {
        CURL *easy = curl_easy_init();
        curl_easy_setopt(easy, CURLOPT_URL, argv[1]);
        curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
        curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, drop);
        curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
        episodes_left--;
        send_request(easy, bodies);
    }
    return uv_run(loop_get(), UV_RUN_DEFAULT);
}
