/* A two-way LSTM that gives each span of a sequence of tokens a class. */
#ifndef TEVL_LSTM_H
#define TEVL_LSTM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LSTM_INPUTS = 64,
    LSTM_UNITS = 96,
    LSTM_GATES = 4 * LSTM_UNITS,
    LSTM_FEATURES = 2 * LSTM_UNITS,
    LSTM_MAX_CLASSES = 32,
    LSTM_CACHED_TOKENS = 2048
};

/* A file of weights is this, little-endian, and then LSTM_INPUTS signed bytes for each token of the
 * vocabulary, the commonest first. */
typedef struct {
    uint32_t classes, vocabulary;
    float embedding_scale, recurrent_scale;
    struct {
        float weights[LSTM_INPUTS][LSTM_GATES], bias[LSTM_GATES];
        /* Scaled so that no gate's sum of them can pass twice the range of the type. */
        int16_t recurrent[LSTM_UNITS][LSTM_GATES];
    } directions[2];
    float output[LSTM_FEATURES][LSTM_MAX_CLASSES], output_bias[LSTM_MAX_CLASSES];
    int8_t embeddings[][LSTM_INPUTS];
} lstm;

/* For one network. It starts with `tokens` all zero. */
typedef struct {
    uint32_t tokens[2][LSTM_CACHED_TOKENS];
    float gates[2][LSTM_CACHED_TOKENS][LSTM_GATES];
} lstm_cache;

bool lstm_fits(const lstm *net, size_t size);

/* Leaves in `features[span]` each unit's highest output over the tokens of that span. They must start at -1.
 */
void lstm_read(const lstm *net, lstm_cache *cache, const uint32_t *tokens, const uint32_t *spans,
               size_t count, float (*features)[LSTM_FEATURES]);

void lstm_classify(const lstm *net, const float features[LSTM_FEATURES],
                   float probabilities[LSTM_MAX_CLASSES]);

#endif
