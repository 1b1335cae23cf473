/* Sums are taken in one fixed order, so that a machine's vector width never changes a result. */
#include "lstm.h"

#include <math.h>
#include <string.h>

bool lstm_fits(const lstm *net, size_t size) {
    return size >= sizeof *net && net->classes <= LSTM_MAX_CLASSES &&
           size == sizeof *net + (size_t)net->vocabulary * LSTM_INPUTS;
}

/* A rational tanh, right to about 1e-4. Unlike libm's it is the same everywhere, and the compiler can
 * vectorise it. */
static inline float squash(float x) {
    x = 0.5F * (fabsf(x + 4.97F) - fabsf(x - 4.97F));
    float square = x * x;
    return x * (135135 + square * (17325 + square * (378 + square))) /
           (135135 + square * (62370 + square * (3150 + square * 28)));
}

static inline float sigmoid(float x) {
    return 0.5F + 0.5F * squash(0.5F * x);
}

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

/* Adds `rows` weighted inputs to the gates. */
WIDEST_VECTORS static void accumulate(const float (*restrict weights)[LSTM_GATES],
                                      const float *restrict inputs, int rows, float *restrict gates) {
    for (int from = 0; from < rows; from += 4)
        for (int to = 0; to < LSTM_GATES; to++)
            gates[to] +=
                (inputs[from] * weights[from][to] + inputs[from + 1] * weights[from + 1][to]) +
                (inputs[from + 2] * weights[from + 2][to] + inputs[from + 3] * weights[from + 3][to]);
}

/* What a token adds to the gates is half of a step's work, and the same wherever it stands. */
static const float *gates_of(const lstm *net, lstm_cache *cache, size_t direction, uint32_t token) {
    size_t slot = token % LSTM_CACHED_TOKENS;
    float *gates = cache->gates[direction][slot], embedding[LSTM_INPUTS];
    if (cache->tokens[direction][slot] != token + 1) {
        cache->tokens[direction][slot] = token + 1;
        for (int input = 0; input < LSTM_INPUTS; input++)
            embedding[input] = net->embedding_scale * (float)net->embeddings[token][input];
        memcpy(gates, net->directions[direction].bias, sizeof net->directions[direction].bias);
        accumulate(net->directions[direction].weights, embedding, LSTM_INPUTS, gates);
    }
    return gates;
}

WIDEST_VECTORS static void step(const float *restrict gates, float *restrict cells, float *restrict outputs,
                                float *restrict highest) {
    for (int unit = 0; unit < LSTM_UNITS; unit++) {
        cells[unit] = sigmoid(gates[LSTM_UNITS + unit]) * cells[unit] +
                      sigmoid(gates[unit]) * squash(gates[2 * LSTM_UNITS + unit]);
        outputs[unit] = sigmoid(gates[3 * LSTM_UNITS + unit]) * squash(cells[unit]);
        highest[unit] = outputs[unit] > highest[unit] ? outputs[unit] : highest[unit];
    }
}

void lstm_read(const lstm *net, lstm_cache *cache, const uint32_t *tokens, const uint32_t *spans,
               size_t count, float (*features)[LSTM_FEATURES]) {
    for (size_t backwards = 0; backwards < 2; backwards++) {
        float outputs[LSTM_UNITS] = {0}, cells[LSTM_UNITS] = {0}, gates[LSTM_GATES];
        for (size_t i = 0; i < count; i++) {
            size_t at = backwards ? count - 1 - i : i;
            memcpy(gates, gates_of(net, cache, backwards, tokens[at]), sizeof gates);
            accumulate(net->directions[backwards].weights + LSTM_INPUTS, outputs, LSTM_UNITS, gates);
            step(gates, cells, outputs, features[spans[at]] + backwards * LSTM_UNITS);
        }
    }
}

void lstm_classify(const lstm *net, const float features[LSTM_FEATURES],
                   float probabilities[LSTM_MAX_CLASSES]) {
    float scores[LSTM_MAX_CLASSES], total = 0;
    memcpy(scores, net->output_bias, sizeof scores);
    for (int feature = 0; feature < LSTM_FEATURES; feature++)
        for (int to = 0; to < LSTM_MAX_CLASSES; to++)
            scores[to] += features[feature] * net->output[feature][to];
    for (uint32_t i = 0; i < net->classes; i++)
        total += probabilities[i] = expf(scores[i]);
    for (uint32_t i = 0; i < net->classes; i++)
        probabilities[i] /= total;
}
