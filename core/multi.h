/* libcurl's multi interface, driven by the event loop through the socket API. */
#ifndef TEVL_MULTI_H
#define TEVL_MULTI_H

#include <curl/curl.h>

typedef void multi_done(CURL *easy, CURLcode code);

void multi_init(multi_done *on_done);
void multi_close(void);

/* A transfer stays added, finished or not, until it is removed. */
void multi_add(CURL *easy);
void multi_remove(CURL *easy);

#endif
